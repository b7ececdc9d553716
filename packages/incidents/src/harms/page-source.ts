// The one rule for pages: known URLs that were indexable and no longer are, by cause, and graded by their share.
import { groupBy, LARGE_SHARE } from '@robotswatch/robots';
import type { Found } from '../audit/finding.ts';
import type { KnownPages } from '../evidence/known-pages.ts';
import type { Page } from '../evidence/page.ts';
import { REST } from '../evidence/sections.ts';
import type { IncidentSeverity, Report } from '../incident.ts';
import { crawlersOf, type Context, type Fact, type Labelled, type Source } from '../kinds/kind.ts';
import { knownPagesIn } from './context.ts';
import {
  extentOf,
  groupsByCause,
  groupsOf,
  isStanding,
  type Affected,
  type Group,
  type Measure,
  type Symptom,
} from './page-groups.ts';
import { pagesReport, type Wording } from './page-report.ts';

export interface PageRule<Detail> {
  /** Whether crawlers can differ in this. */
  isPerCrawler: boolean;
  /** It judges a move. No other rule is put to a page that leads to the new site. */
  isOfMove?: boolean;
  /** Gives the test of a page. */
  symptomIn(known: KnownPages, crawler: string): (page: Page) => Symptom<Detail> | null;
  /** For the home page or a pinned one. Null if it counts only as any other page does. */
  ofWatched(path: string, symptom: Symptom<Detail>): IncidentSeverity | null;
  /** The severity of a quarter of the site, and that of less. */
  ofLarge: IncidentSeverity;
  ofSmall: 'warning' | null;
  /** Whether a watched page, or whole sections of a large share, alert even if it has always been so. */
  alertsAtFirstLook?: boolean;
  words: Wording<Detail>;
  findingCode(group: Group<Detail>): string;
}

/** A share that is large stays so until it is under this, so that an estimate near the line does not flap. */
const STILL_LARGE = 1 / 5;

/**
 * Each group has its `own` fact, and a critical one for when it is part of a large `share`. A section has one for
 * each `member` too, so that a page which people know of is not taken for repaired when its section follows it.
 */
interface Detail<Of> {
  group: Group<Of>;
  role: 'own' | 'share' | 'member';
}

type PageFact<Of> = Labelled<Detail<Of>>;

const firstOf = <Of>({ detail }: PageFact<Of>): Affected<Of> => detail.group.affected[0];

const shareOf = (known: Measure, facts: PageFact<unknown>[]): number =>
  extentOf(
    known,
    facts.map(({ detail }) => detail.group),
  ).share;

/** Subjects are stored. A change to one needs a migration. */
function subjectOf(group: Group<unknown>, level: 'standing' | IncidentSeverity): string {
  const [name, { page, cause, variant }] = [group.section?.name ?? REST, group.affected[0]];
  if (level === 'standing' && group.scope !== 'section')
    return group.scope === 'watched' ? `standing ${page.path}` : `standing ${cause} in ${name}`;
  const single = level === 'critical' ? `critical ${page.path}` : page.path;
  const subject = group.scope === 'section' ? `${level} section ${name}` : single;
  return variant ? `${variant} ${subject}` : subject;
}

/** Whether the sitemap has yet to say if its pages were retired on purpose. */
function awaitsSitemap(context: Context, { scope, affected: [first] }: Group<unknown>): boolean {
  const { site, departures } = knownPagesIn(context);
  const isListed = site.sitemap.has(first.page.path) && !departures.has(first.page.path);
  const isLater = (first.since ?? 0) > Number(context.situation.evidence.sitemapsAt);
  return scope !== 'watched' && first.mayBeMeant === true && isListed && isLater;
}

const ofWatched = <Of>(
  rule: PageRule<Of>,
  { scope, affected: [first] }: Group<Of>,
): IncidentSeverity | null => (scope === 'watched' ? rule.ofWatched(first.page.path, first) : null);

function factsOf<Of>(rule: PageRule<Of>, context: Context, crawler: string): Fact<Detail<Of>>[] {
  const known = knownPagesIn(context);
  if (rule.isOfMove && !known.move) return [];
  const test = rule.symptomIn(known, crawler);
  const groups = rule.isOfMove
    ? groupsByCause(known, test)
    : groupsOf(known, (page) => (page.response.moved ? null : test(page)));
  const mayBeLarge = rule.ofLarge === 'critical' && extentOf(known, groups).share >= STILL_LARGE;
  const crawlers = rule.isPerCrawler ? [crawler] : [];
  return groups.flatMap((group) => {
    const { scope, section, affected } = group;
    const [first] = affected;
    const severity = ofWatched(rule, group);
    const stands = isStanding(group) && !(severity && rule.alertsAtFirstLook);
    const isSingle = scope === 'pages' && !stands;
    const joins = isSingle && !known.departures.has(first.page.path) && !awaitsSitemap(context, group);
    const factAt = (level: IncidentSeverity): Pick<Fact, 'crawlers' | 'urls' | 'aliases'> => ({
      crawlers,
      urls: affected.map(({ page }) => page.path),
      // What is left of a section's harm is no news.
      aliases: isSingle ? [subjectOf({ ...group, scope: 'section' }, level)] : [],
    });

    const facts: Fact<Detail<Of>>[] = [
      {
        ...factAt('warning'),
        severity: severity ?? 'warning',
        subject: subjectOf(group, stands ? 'standing' : 'warning'),
        isStanding: stands,
        group: joins ? `${first.cause} in ${section?.name}` : undefined,
        detail: { group, role: 'own' },
      },
    ];
    const canAlert = !stands || (rule.alertsAtFirstLook && group.isWhole);
    if (mayBeLarge && canAlert && !first.isDoubtful && severity !== 'critical')
      facts.push({
        ...factAt('critical'),
        severity: 'critical',
        subject: subjectOf(group, 'critical'),
        group: joins ? 'large' : undefined,
        detail: { group, role: 'share' },
      });
    for (const member of scope === 'section' && !stands ? affected : []) {
      const subject = subjectOf({ ...group, scope: 'pages', affected: [member] }, 'warning');
      facts.push({ severity: 'warning', subject, crawlers, detail: { group, role: 'member' } });
    }
    return facts;
  });
}

/** Those whose pages went as they left the sitemap, with less than a quarter of the site. */
function retiredAmong<Of>(known: KnownPages, own: PageFact<Of>[]): Set<PageFact<Of>> {
  const leftAt = (fact: PageFact<Of>): number | undefined =>
    known.departures.get(firstOf(fact).page.path)?.at;
  const leaving = own
    .filter((fact) => fact.detail.group.scope !== 'watched' && (fact.label === 'new' || fact.isStanding))
    .filter((fact) => firstOf(fact).mayBeMeant && leftAt(fact) !== undefined);
  // Pages that left in a collapse have less benefit of the doubt, so they are measured against what is left.
  const left = { site: known.site, departures: known.departures, listedSize: known.listedSize, leastSize: 0 };
  const small = [...groupBy(leaving, leftAt).values()].filter((some) => shareOf(left, some) < LARGE_SHARE);
  return new Set(small.flat());
}

/** The groups that make a large share of the site between them. */
function largeAmong<Of>(known: KnownPages, own: PageFact<Of>[], wasLarge: boolean): Set<Group<Of>> {
  const isLarge = (some: PageFact<Of>[]): boolean =>
    shareOf(
      known,
      some.filter((fact) => !firstOf(fact).isDoubtful),
    ) >= (wasLarge ? STILL_LARGE : LARGE_SHARE);
  const unintended = own.filter(({ label }) => label === 'new' || label === 'alerted');
  // Sections that have always been so are more of the same while the home page is.
  const standing = own.some(({ subject }) => subject === '/')
    ? []
    : own.filter(({ isStanding, detail }) => isStanding && detail.group.isWhole);
  return new Set(
    [unintended, standing].filter(isLarge).flatMap((some) => some.map(({ detail }) => detail.group)),
  );
}

/** Of the facts of one crawler, leaves out what is deliberate, covered or too small, and says what is large. */
function graded<Of>(rule: PageRule<Of>, all: PageFact<Of>[], context: Context): PageFact<Of>[] {
  const known = knownPagesIn(context);
  const isKnown = ({ label }: PageFact<Of>): boolean => label === 'alerted' || label === 'accepted';
  const facts = all.filter(
    (fact) => isKnown(fact) || (fact.detail.role !== 'member' && !firstOf(fact).isCovered),
  );
  const own = facts.filter(({ detail }) => detail.role === 'own');
  const retired = retiredAmong(known, own);
  const harmful = own.filter((fact) => !retired.has(fact));
  const needsShare = ({ detail: { group, role } }: PageFact<Of>): boolean =>
    role === 'share' || (rule.ofSmall === null && ofWatched(rule, group) === null);
  const large = largeAmong(
    known,
    harmful,
    facts.some((fact) => fact.label === 'alerted' && needsShare(fact)),
  );

  const waits = (fact: PageFact<Of>): boolean =>
    fact.label === 'new' && awaitsSitemap(context, fact.detail.group);
  const hasOtherNews = harmful.some((fact) => fact.label === 'new' && !waits(fact));
  return facts.flatMap((fact): PageFact<Of> | [] => {
    if (retired.has(fact))
      return {
        ...fact,
        subject: `retired ${fact.subject}`,
        severity: 'notice',
        label: 'finding',
        match: null,
      };
    if (fact.label === 'accepted' || large.has(fact.detail.group)) return fact;
    if (fact.isStanding && fact.detail.group.scope === 'section') return fact;
    return needsShare(fact) || (waits(fact) && !hasOtherNews) ? [] : fact;
  });
}

const reportOn = <Of>(rule: PageRule<Of>, facts: PageFact<Of>[], context: Context): Report =>
  pagesReport(
    rule.words,
    facts.map(({ detail }) => detail.group),
    crawlersOf(facts),
    context,
  );

/** A finding that leaves a quarter of the site, or its home page, out of search is critical, though it sends nothing. */
function findingsOf<Of>(rule: PageRule<Of>, facts: PageFact<Of>[], context: Context): Found[] {
  const [crawler] = crawlersOf(facts);
  const harmful = facts.filter(
    (fact) => fact.severity !== 'notice' && fact.crawlers[0] === crawler && !firstOf(fact).isDoubtful,
  );
  const isLarge = rule.ofLarge === 'critical' && shareOf(knownPagesIn(context), harmful) >= LARGE_SHARE;
  const bySubject = groupBy(facts, ({ subject, severity }) => (severity === 'notice' ? 'retired' : subject));
  return [...bySubject.values()].map((alike) => {
    const {
      severity,
      detail: { group },
    } = alike[0];
    const [first] = group.affected;
    const { impact, cause, effect } = reportOn(rule, alike, context);
    if (severity === 'notice') {
      const message = `Pages that have left the sitemap are taken to be retired on purpose. ${cause}`;
      return { code: 'pages-retired', severity, subject: first.cause, message };
    }
    // A whole section that could alert has an incident of its own.
    const isGrave = isLarge && !first.isDoubtful && !(rule.alertsAtFirstLook && group.isWhole);
    const { urls, traffic } = extentOf(knownPagesIn(context), [group]);
    return {
      ...{ urls, traffic },
      code: rule.findingCode(group),
      severity: isGrave ? 'critical' : severity,
      subject:
        group.scope === 'watched'
          ? first.page.path
          : subjectOf(group, group.scope === 'section' ? 'warning' : 'standing'),
      message: [`${effect}.`, cause, impact, 'It was so when robotswatch first looked.']
        .filter(Boolean)
        .join(' '),
    };
  });
}

export function pageSource<Of>(rule: PageRule<Of>): Source<Detail<Of>> {
  return {
    detect(context) {
      const { intent, primary } = context.situation.site;
      const crawlers = intent === 'closed' ? [] : rule.isPerCrawler ? primary : primary.slice(0, 1);
      return crawlers.flatMap((crawler) => factsOf(rule, context, crawler));
    },
    grade: (facts, context) =>
      [...groupBy(facts, ({ crawlers }) => crawlers[0]).values()].flatMap((own) =>
        graded(rule, own, context),
      ),
    causeOf: ({ detail }) => detail.group.affected[0].cause,
    report: (facts, assessment) => reportOn(rule, facts, assessment),
    findings: (facts, assessment) => findingsOf(rule, facts, assessment),
  };
}
