// Keeps in memory what the database would, and has the real decision functions say what happens. It holds no rule.
import { groupBy } from '@robotswatch/robots';
import { outcomeOfStatus, rulesOf } from './answer.ts';
import { pageAfter, PLAIN } from './evidence/page.ts';
import { judge } from './decide/judge.ts';
import { judgeDraft } from './harms/effect.ts';
import { INCIDENT_KINDS } from './kinds/table.ts';
import { accept, acknowledge, reopen } from './policy/actions.ts';
import { dispatch, retry } from './policy/dispatch.ts';
import { endSnooze, holdIfSnoozed, remind } from './policy/reminders.ts';
import { route } from './policy/route.ts';
import { BLANK_MEMORY, versionsNeeded } from './situation.ts';

export const rules = (...lines) => `User-agent: *\n${lines.join('\n')}\n`;
export const GOOD = rules('Disallow: /basket/');
export const BLOCKED = rules('Disallow: /');
export const DOWN = { status: 503 };
export const CHALLENGE = { status: 403, outcome: 'challenge', reason: 'Cloudflare' };

/** A page that was plain when it was first read. With an `agent`, or null for all, it has gained a noindex. */
export const page = (path, agent) =>
  pageAfter(
    pageAfter(undefined, path, PLAIN, { at: 1 }),
    path,
    { outcome: 'served', noindex: agent === undefined ? [] : [{ source: 'meta', agent, text: 'noindex' }] },
    { at: 2 },
  );

function answerOf(given) {
  const { status = 200, body = '', ...rest } = typeof given === 'string' ? { body: given } : given;
  const blank = { reason: null, noContact: false, redirects: [], headers: {}, truncated: false };
  const outcome = status === null ? 'unreachable' : outcomeOfStatus(status);
  return {
    ...blank,
    outcome,
    status,
    body: new TextEncoder().encode(body),
    key: JSON.stringify(given),
    ...rest,
  };
}

/** One channel's deliveries, and the messages that reached its reader. */
function channelOf(situation) {
  const deliveries = [];
  let alertId = 0;
  const alertHistory = (incidentId) =>
    deliveries
      .flatMap(({ id: deliveryId, state, alerts }) =>
        alerts
          .filter(({ entry }) => entry.incidentId === incidentId)
          .map(({ id, entry, withdrawn }) => ({ id, deliveryId, state, withdrawn, event: entry.event })),
      )
      .sort((a, b) => a.id - b.id);
  const queuedIn = ({ alerts }) =>
    [
      ...groupBy(
        alerts.filter(({ withdrawn }) => !withdrawn),
        ({ entry }) => entry.incidentId,
      ),
    ].map(([id, queued]) => ({
      queued,
      site: { ...situation.site, tags: [] },
      incident: situation.incidents.find((incident) => incident.id === id),
      history: alertHistory(id),
      stillOpen: situation.incidents
        .filter(({ state }) => state === 'open')
        .map(({ kind, severity, report }) => ({ kind, severity, effect: report.effect })),
    }));

  const channel = {
    route: { tags: [], leastSeverity: 'notice', state: 'active' },
    /** `down` leaves deliveries queued, and `refusing` fails them for good. */
    server: 'up',
    deliveries,
    mails: [],
    enqueue(news) {
      const entries = news.flatMap(
        (item) => route(channel.route, [], item, alertHistory(item.entry.incidentId)).entry ?? [],
      );
      const alerts = entries.map((entry) => ({ id: ++alertId, entry, withdrawn: null }));
      if (alerts.length > 0) deliveries.push({ id: String(alertId), state: 'pending', alerts });
    },
    send(now) {
      const [delivery, ...others] = deliveries.filter(({ state }) => state === 'pending');
      if (!delivery) return;
      for (const other of others) {
        delivery.alerts.push(...other.alerts);
        deliveries.splice(deliveries.indexOf(other), 1);
      }
      const decided = dispatch(queuedIn(delivery), channel.route, now);
      for (const { id, reason } of decided.withdrawn)
        delivery.alerts.find((alert) => alert.id === id).withdrawn = reason;
      if (decided.reason !== 'send') delivery.state = 'withdrawn';
      else if (channel.server !== 'down') delivery.state = channel.server === 'up' ? 'sent' : 'failed';
      if (delivery.state === 'sent') channel.mails.push(decided.message);
    },
    retry(delivery) {
      const decided = retry(delivery.state, queuedIn(delivery));
      for (const id of decided.reason === 'done' ? [delivery.id, ...decided.alongWith] : [])
        deliveries.find((each) => each.id === id).state = 'pending';
      return decided.reason;
    },
  };
  return channel;
}

/** One site's life on a clock that the test moves. Each step returns what it gave people to hear. */
export function watch(settings = {}, evidence = {}) {
  const site = {
    ...{ id: '5173', name: 'www.example.com', origin: 'https://www.example.com', intent: 'open' },
    ...{ primary: ['Googlebot', 'Bingbot'], pinned: [], aiPolicy: null, paused: false, snoozedUntil: null },
    windowFrom: null,
    ...{ twin: null, askAsCrawler: false, pagesPerDay: 288, currentVersion: null, baselineVersion: null },
    ...{ opensAt: null, keepBlocked: [] },
    ...settings,
  };
  const situation = {
    site,
    evidence: {
      ...{
        sitemapPaths: [],
        sitemapImages: [],
        remembered: [],
        sitemaps: null,
        sitemapsAt: null,
        list: null,
        listSummary: null,
      },
      ...{
        assets: [],
        icons: [],
        shareImages: [],
        pages: [],
        plan: null,
        tallies: [],
        hosts: [],
        crawlerViews: [],
      },
      ...{
        incompleteChains: [],
        twinFiles: [],
        domainHosts: [],
        certificate: null,
        maintenanceUntil: null,
        pace: null,
        doubts: [],
      },
      ...evidence,
    },
    files: {},
    approved: null,
    latest: null,
    incidents: [],
    memory: BLANK_MEMORY,
  };
  const channel = channelOf(situation);
  const having = (state) => situation.incidents.filter((incident) => incident.state === state);
  const loaded = () => ({
    ...situation,
    files: Object.fromEntries(versionsNeeded(situation).map((id) => [id, situation.files[id]])),
  });
  let checks = 0;

  function apply(decided) {
    const updates = decided.map((update) => holdIfSnoozed(site, update, timeline.now));
    for (const { id, edit, created } of updates)
      if (created) situation.incidents.unshift({ ...edit, id });
      else
        Object.assign(
          situation.incidents.find((incident) => incident.id === id),
          edit,
        );
    const news = updates.flatMap((update) => update.news ?? []);
    channel.enqueue(news);
    channel.send(timeline.now);
    return news.map(
      ({ entry: { event, kind, severity } }) =>
        `${event} ${kind}${event === 'resolved' ? '' : ` ${severity}`}`,
    );
  }

  function store({
    versions,
    confirms,
    launch,
    site: { currentVersion, baselineVersion, moveBegunAt, memory },
  }) {
    for (const { id, folds, answer, inert, confirmed, effect } of versions) {
      const { key, outcome, status, redirects } = answer;
      const seenAt = folds ? situation.latest.seenAt : timeline.now;
      situation.files[id] = { rules: rulesOf(answer), url: redirects.at(-1)?.url ?? null };
      situation.latest = {
        id,
        key,
        outcome,
        status,
        inert,
        confirmed,
        changesRules: effect !== null,
        seenAt,
      };
    }
    if (confirms) situation.latest.confirmed = true;
    Object.assign(site, { currentVersion, baselineVersion }, moveBegunAt && { moveBegunAt });
    situation.memory = memory;
    if (launch.begins) site.intent = 'open';
    if (launch.ends) site.opensAt = null;
  }

  function act(policy, incident, more) {
    const others = situation.incidents.filter(
      (other) => other !== incident && other.kind === incident.kind && other.state !== 'resolved',
    );
    const action = policy({ site, incident, others, now: timeline.now, ...more });
    if (action.reason !== 'done') return action.reason;
    Object.assign(site, action.site, action.intent && { intent: action.intent, opensAt: null });
    return apply(action.update ? [action.update] : []);
  }

  const timeline = {
    situation,
    channel,
    now: new Date('2026-03-02T09:00:00Z'),
    decision: null,
    fetches: 0,
    /** The site gives `first`, then `second` if it is asked again. */
    check(first, second = first, { patient = false, after = 300 } = {}) {
      timeline.now = new Date(timeline.now.getTime() + after * 1000);
      checks++;
      const newIds = Object.fromEntries(INCIDENT_KINDS.map((kind) => [kind, `${kind} ${checks}`]));
      const check = { situation: loaded(), answers: [answerOf(first)], now: timeline.now, patient, newIds };
      let decision = judge(check);
      if (decision.outcome === 'confirm') {
        check.answers.push(answerOf(second));
        decision = second === first ? decision.ifRepeated : judge(check);
      }
      Object.assign(timeline, { decision, fetches: check.answers.length });
      store(decision);
      return [...apply(decision.updates), ...(decision.launch.entry ? ['launched'] : [])];
    },
    scheduled: (first, after, second = first) => timeline.check(first, second, { patient: true, after }),
    repeat: (count, ...given) => Array.from({ length: count }, () => timeline.check(...given)).flat(),
    /** Lets time pass, with its reminders and the end of a snooze. */
    wait(seconds) {
      const now = (timeline.now = new Date(timeline.now.getTime() + seconds * 1000));
      const woken = site.snoozedUntil !== null && site.snoozedUntil <= now;
      if (woken) site.snoozedUntil = null;
      const due = having('open').filter(({ remindAt }) => woken || (remindAt && remindAt <= now));
      return apply(due.map((incident) => (woken ? endSnooze : remind)(site, incident, now)));
    },
    snooze: (seconds) => void (site.snoozedUntil = new Date(timeline.now.getTime() + seconds * 1000)),
    incident: (kind, state = 'open') => having(state).find((incident) => incident.kind === kind),
    acknowledge: (kind) => act(acknowledge, timeline.incident(kind)),
    accept: (kind, seenAlerts) => act(accept, timeline.incident(kind), { seenAlerts }),
    reopen: (kind) => act(reopen, timeline.incident(kind, 'accepted')),
    approve(file) {
      const replaces = [situation.files[site.currentVersion]?.rules, situation.approved?.rules].filter(
        Boolean,
      );
      situation.approved = { rules: new TextEncoder().encode(file), at: timeline.now, replaces };
    },
    draft: (file) => judgeDraft(loaded(), new TextEncoder().encode(file), timeline.now),
    open: () =>
      having('open')
        .map(({ kind }) => kind)
        .sort(),
    /** What the last check told of a kind, or else what its incident shows. */
    report: (kind) =>
      timeline.decision.updates.find(({ news }) => news?.entry.kind === kind)?.news.entry ??
      timeline.incident(kind).report,
    subjects: () => channel.mails.map(({ subject }) => subject),
  };
  return timeline;
}

/** A site whose first check found `file`, and was told nothing. */
export function watching(file = GOOD, site, evidence) {
  const timeline = watch(site, evidence);
  const told = timeline.check(file);
  if (told.length > 0) throw new Error(`The first check said: ${told}`);
  return timeline;
}
