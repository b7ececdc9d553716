DROP INDEX "incidents_workspace_id_opened_at_id_index";--> statement-breakpoint
DROP INDEX "incidents_workspace_id_state_opened_at_id_index";--> statement-breakpoint
ALTER TABLE "incidents" ADD COLUMN "worsened_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "incidents_latest_index" ON "incidents" USING btree ("workspace_id",greatest(opened_at, worsened_at),"id");--> statement-breakpoint
CREATE INDEX "incidents_state_latest_index" ON "incidents" USING btree ("workspace_id","state",greatest(opened_at, worsened_at),"id");--> statement-breakpoint
ALTER TABLE "channels" DROP COLUMN "alert_times";--> statement-breakpoint
UPDATE "incidents" SET "worsened_at" = "last"."at"
FROM (SELECT "incident_id", max("at") AS "at" FROM "log_entries" WHERE "action" = 'worsened' GROUP BY "incident_id") "last"
WHERE "last"."incident_id" = "incidents"."id";
