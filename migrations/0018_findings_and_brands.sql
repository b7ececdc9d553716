CREATE TABLE "brands" (
	"workspace_id" text PRIMARY KEY NOT NULL,
	"name" text,
	"logo" "bytea",
	"logo_info" jsonb
);--> statement-breakpoint
DROP INDEX "findings_site_id_key_index";--> statement-breakpoint
ALTER TABLE "reports" ADD COLUMN "title" text;--> statement-breakpoint
ALTER TABLE "reports" ADD COLUMN "note" text;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "count" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "lines" integer[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "others" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "urls" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "traffic" double precision DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "extent" jsonb;--> statement-breakpoint
ALTER TABLE "findings" ADD COLUMN "dismissed_extent" jsonb;--> statement-breakpoint
ALTER TABLE "brands" ADD CONSTRAINT "brands_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "findings" DROP COLUMN "key";--> statement-breakpoint
-- `star-rules-dropped` may now be a warning. Where one was dismissed, the site's cases stay, as that.
UPDATE "findings" SET "rank" = 1 WHERE "code" = 'star-rules-dropped' AND "rank" = 2 AND "site_id" IN (
  SELECT "site_id" FROM "findings" WHERE "code" = 'star-rules-dropped' AND "dismissed");--> statement-breakpoint
-- Lint notices about tidiness leave the audit.
DELETE FROM "findings" WHERE "code" = 'dialects-differ' OR ("rank" = 2 AND "code" IN (
  'byte-order-mark', 'partly-checked', 'misspelt-directive', 'unknown-directive', 'slash-comment', 'not-a-directive',
  'empty-allow', 'non-ascii-rule', 'slash-after-file', 'duplicate-rule', 'redundant-rule', 'obsolete-crawler',
  'crawler-may-ignore', 'run-on-group', 'star-rules-dropped', 'repeated-group', 'rules-after-blank-line', 'site-closed',
  'sitemap-development-host', 'crawl-delay-ignored', 'crawl-delay-invalid', 'crawl-delay-range', 'host-retired',
  'host-invalid', 'unsupported-directive', 'preference-invalid'));--> statement-breakpoint
-- A site's findings of one code become one. The gravest leads, and of those one that was not dismissed: so the whole
-- is dismissed only if all its gravest cases were.
WITH placed AS (
  SELECT *, row_number() OVER alike AS place, first_value("message") OVER alike AS leading_message FROM "findings"
  WINDOW alike AS (PARTITION BY "site_id", "code" ORDER BY "rank", "dismissed", "line", "id")
), merged AS (
  SELECT (array_agg("id" ORDER BY place))[1] AS id, count(*) AS count, min("found_at") AS found_at,
    coalesce(array_agg(DISTINCT "line" ORDER BY "line") FILTER (WHERE "line" IS NOT NULL), '{}') AS lines,
    (SELECT coalesce(jsonb_agg(jsonb_build_object('line', line, 'message', message) ORDER BY line), '[]') FROM (
      SELECT message, min(line) AS line FROM unnest(array_agg(placed."message"), array_agg(placed."line")) AS cases (message, line)
      WHERE message <> placed.leading_message GROUP BY message) worded) AS others
  FROM placed GROUP BY "site_id", "code", leading_message
), dropped AS (
  DELETE FROM "findings" WHERE "id" IN (SELECT "id" FROM placed WHERE place > 1)
)
UPDATE "findings" SET "count" = merged.count, "lines" = merged.lines, "others" = merged.others, "found_at" = merged.found_at
FROM merged WHERE "findings"."id" = merged.id;--> statement-breakpoint
-- Each site's next check works out what its findings cost.
UPDATE "schedule" SET "settled" = false;--> statement-breakpoint
CREATE UNIQUE INDEX "findings_site_id_code_index" ON "findings" USING btree ("site_id","code");--> statement-breakpoint
CREATE INDEX "findings_cost_index" ON "findings" USING btree ("workspace_id","dismissed","rank",(-traffic),(-urls),"code","site_name","id");
