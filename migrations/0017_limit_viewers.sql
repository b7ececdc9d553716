ALTER TABLE "invitations" ADD COLUMN "tags" text[];--> statement-breakpoint
ALTER TABLE "members" ADD COLUMN "tags" text[];--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_tags_check" CHECK (tags is null or role = 'viewer');