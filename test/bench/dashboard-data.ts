import postgres from 'postgres';

const FILE = 'User-agent: *\nDisallow: /basket/\n\nUser-agent: GPTBot\nDisallow: /\n';

const MEMORY = { shown: [], told: [], excusedBefore: [], since: 0 };
const REPORT = {
  effect: 'Googlebot and Bingbot are blocked from all of the site',
  cause: 'Line 2, `Disallow: /`, applies to every crawler.',
  quote: [{ line: 2, text: 'Disallow: /', deciding: true }],
  impact: 'All 1,240 sitemap URLs',
  urls: ['/'],
  urlCount: 1240,
  fix: 'Fix, checked against the same URLs: remove line 2.',
  note: null,
  crawlers: ['Googlebot', 'Bingbot'],
};

/**
 * Fills the owner's workspace. Every site has three versions, three findings of 30 codes and a resolved incident, and one in ten has an
 * open one, each with its log and a delivery. The first site has `versions` versions over the last 29 days,
 * every fifth of which changes a crawler's access. Returns that site's id.
 */
export async function seed(url, { sites, versions }) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  await sql`insert into bodies values ('file', ${Buffer.from(FILE)})`;
  await sql`
    insert into sites (workspace_id, origin, name, tags, state, latest_version, current_version, created_at)
    select workspaces.id, 'https://' || host, host, array['client-' || n % 20],
      (case n % 20 when 5 then 'critical' when 15 then 'warning' else 'healthy' end)::site_state,
      last, last, now() - interval '30 days' + n * interval '1 ms'
    from workspaces, generate_series(1, ${sites}::int) n,
      format('%s-%s.example.com', (array['shop', 'news', 'docs', 'blog'])[n % 4 + 1], left(md5(n::text), 10)) host,
      lateral (select case n when 1 then ${versions}::int else 3 end as last) counts`;
  await sql`insert into schedule (site_id, due_at, checked_at) select id, now() + interval '1 day', now() from sites`;
  await sql`insert into evidence (site_id) select id from sites`;
  await sql`
    insert into versions (site_id, id, seen_at, outcome, status, redirects, headers, body_hash, size, truncated,
      confirmed, compared_with, severity, summary, access, for_digest, inert)
    select id, n, now() - interval '29 days' * (latest_version - n + 1) / latest_version, 'file', 200, '[]',
      '{"content-type": "text/plain"}', 'file', ${FILE.length}, false, true, nullif(n - 1, 0), 'notice',
      'Newly blocked for most crawlers: \`/basket/\`.',
      jsonb_build_object('most', 'partial', 'except', jsonb_build_object('GPTBot', (array['closed', 'partial'])[n / 5 % 2 + 1])),
      false, false
    from sites, generate_series(1, latest_version) n`;
  await sql`
    insert into incidents (workspace_id, site_id, kind, severity, state, memory, report, version, opened_at, ended_at)
    select workspace_id, id, 'site-blocked', 'critical', 'resolved', ${sql.json(MEMORY)}::jsonb, ${sql.json(REPORT)}::jsonb, 2,
      created_at + interval '10 days', created_at + interval '11 days' from sites
    union all
    select workspace_id, id, 'site-blocked', state::text, 'open', ${sql.json(MEMORY)}::jsonb, ${sql.json(REPORT)}::jsonb, 3,
      created_at + interval '29 days', null from sites where state <> 'healthy'`;
  await sql`
    insert into log_entries (site_id, incident_id, at, action, severity)
    select site_id, id, opened_at, 'opened', severity from incidents union all
    select site_id, id, ended_at, 'resolved', severity from incidents where ended_at is not null`;
  await sql`
    insert into deliveries (id, workspace_id, channel_id, message, state, created_at, queued_at, due_at)
    select incidents.id, workspace_id, channels.id, '{}', 'sent', opened_at, opened_at, opened_at
    from incidents join channels using (workspace_id)`;
  await sql`insert into alerts (delivery_id, incident_id, entry) select id, id, '{"event": "opened"}' from incidents`;
  await sql`
    insert into findings (site_id, workspace_id, site_name, code, rank, line, message, found_at)
    select id, workspace_id, name, 'code-' || kind, 1 + kind % 2, 2, 'Something is wrong.', created_at
    from sites, generate_series(1, 3) n, lateral (select abs(hashtext(name || n)) % 30 as kind) kinds
    on conflict do nothing`;
  await sql`vacuum analyze`;
  const [{ id }] = await sql`select id from sites order by created_at limit 1`;
  await sql.end();
  return id;
}
