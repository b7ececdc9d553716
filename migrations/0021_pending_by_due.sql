DROP INDEX "deliveries_pending_index";--> statement-breakpoint
CREATE INDEX "deliveries_pending_index" ON "deliveries" USING btree ("channel_id","due_at","position") WHERE state = 'pending';