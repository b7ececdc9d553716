export {
  outageOf,
  outcomeOfStatus,
  rulesOf,
  hasKnownRules,
  type Answer,
  type Outcome,
  type Redirect,
} from './answer.ts';
export { dailyRuns, runsOf, timeOfCapture, type Capture, type Run } from './archive/captures.ts';
export { describeArchived, type Archived, type ArchivedAnswer, type Archiving } from './archive/describe.ts';
export type { Audit, Extent, SiteFinding } from './audit/finding.ts';
export { MOST_CASES, outgrows } from './audit/grouping.ts';
export {
  isLogNews,
  logEvidenceAfter,
  type Crawled,
  type LogEvidence,
  type LogRecord,
} from './crawls/evidence.ts';
export {
  BEHAVIOUR_NAMES,
  behaviourOf,
  BEHAVIOURS,
  byBehaviour,
  caveatsOn,
  disobeyed,
  type AiCrawler,
  type Behaviour,
} from './crawls/behaviour.ts';
export { FEED_STATES, feedAfter, feedState, overdueAt, type Feed, type Upload } from './crawls/feed.ts';
export { cachedBetween, fetchedBy, heldAfter, type Answered, type History } from './crawls/history.ts';
export {
  DAYS_KEPT,
  fetchesForPerson,
  isUrl,
  judgeRequests,
  mergeBroken,
  MOST_RECENT,
  ROBOTS_PATH,
  withoutPrivateUrls,
  type Broken,
  type Figures,
  type LoggedRequest,
} from './crawls/requests.ts';
export {
  crawlersToTell,
  hasStory,
  STORY_STATES,
  storyOf,
  withClock,
  type Story,
  type Told,
} from './crawls/story.ts';
export { judge, PATIENCE_MS, type Check, type Decision } from './decide/judge.ts';
export { launchObstacles } from './decide/launch.ts';
export { sharedTags } from './messages/together.ts';
export { LAUNCH_NOTE, launchMessage } from './messages/launch.ts';
export { reopenableSince } from './decide/updates.ts';
export { breachesUnder, type AccessTable } from './decide/version.ts';
export { knownContext, knownPagesIn, sitemapLinesOf } from './harms/context.ts';
export { effectBetween, judgeDraft, type DraftEffect, type Effect } from './harms/effect.ts';
export { urlsOfIncident, type IncidentRecord } from './harms/incident-urls.ts';
export type { ExplainedHarm } from './harms/explain.ts';
export {
  entryOf,
  INCIDENT_STATES,
  type Incident,
  type IncidentKind,
  type IncidentMemory,
  type IncidentSeverity,
  type IncidentState,
  type LogAction,
  type News,
  type Report,
  type Update,
} from './incident.ts';
export { deployedBy } from './kinds/drift.ts';
export { mayBePolicy } from './kinds/site-blocked.ts';
export { INCIDENT_KINDS, isAboutFile, KINDS } from './kinds/table.ts';
export {
  durationOf,
  UTC,
  withEntries,
  type FileChange,
  type ShownEdit,
  type Entry,
  type EntryEvent,
  type Message,
  type ReportHead,
  type Tone,
} from './message.ts';
export { alertMessage } from './messages/alert.ts';
export { outageMessage, testMessage, type ServedSites } from './messages/own.ts';
export {
  accept,
  acknowledge,
  isExplainedByMove,
  mayReopen,
  reopen,
  type Acting,
  type Action,
  type Refusal,
} from './policy/actions.ts';
export { digest, digestWindow, wantsDigest, type Change } from './policy/digest.ts';
export {
  dispatch,
  dispatchChanges,
  retry,
  WITHDRAWALS,
  type Dispatch,
  type Withdrawal,
} from './policy/dispatch.ts';
export type { QueuedIncident } from './messages/as-it-stands.ts';
export { changeMessage, entryOfChange, wantsChange, withEdit } from './policy/every-change.ts';
export { escalation, followUpMessage, isFollowUp, whyNotPage, type FollowUp } from './policy/on-call.ts';
export { endSnooze, endWindow, holdIfSnoozed, isSnoozed, remind, snoozeEnd } from './policy/reminders.ts';
export {
  DELIVERY_STATES,
  route,
  servesSite,
  wantsLaunch,
  type DeliveryState,
  type AlertRecord,
} from './policy/route.ts';
export {
  MOST_LISTED,
  siteReport,
  totalsOf,
  type SiteRecord,
  type SiteReport,
} from './reports/period-report.ts';
export { lengthWithin, type Period } from './reports/periods.ts';
export { plainFinding, plainIncident } from './reports/plain-words.ts';
export { byResult, RESULT_NAMES, resultOf, RESULTS, verdictOf } from './reports/verdict.ts';
export { lastWhole, type Cadence } from './reports/schedule.ts';
export { openPercent, periodWords, reportMessage, scopeWords, uncountedWords } from './reports/words.ts';
export { BLANK_MEMORY, versionsNeeded, type Memory, type Situation } from './situation.ts';
export { askedCrawlers, viewOf, type CrawlerView } from './evidence/crawler-view.ts';
export {
  isOnNewSite,
  isOnSite,
  judgedOrigin,
  storedRedirects,
  twinAfter,
  twinsToCompare,
  type SiteAddress,
  type TwinFile,
} from './evidence/twin.ts';
export { bookWindow, currentWindows, firstStretch, nextOccurrence, readWindow } from './timing/windows.ts';
export { windowsIn } from './reports/period-report.ts';
export { nextCheckAt } from './timing/next-check.ts';
export { nextAttemptAt } from './timing/retry.ts';
export { DEFAULT_VERSIONS_PER_DAY } from './decide/folding.ts';
export { heldUntil } from './policy/pace.ts';
export type {
  Certificate,
  Doubt,
  Evidence,
  ListSummary,
  Pace,
  Plan,
  Surroundings,
} from './evidence/evidence.ts';
export {
  inspectionOf,
  STAGE_NAMES,
  type Hop,
  type Inspection,
  type Stage,
  type Trace,
} from './evidence/inspection.ts';
export {
  domainHostsAfter,
  isNamedLikeStaging,
  isProbeDue,
  MOST_DOMAIN_HOSTS,
  namesNewHost,
  probedHost,
  type DomainHost,
} from './evidence/domain-hosts.ts';
export {
  effectOfHost,
  hostAfter,
  hostsServing,
  isNewSite,
  type HostUrl,
  type OtherHost,
} from './evidence/other-hosts.ts';
export {
  certificateAfter,
  eased,
  gapOf,
  isInMaintenance,
  maintenanceAfter,
  OVERRUN_MS,
  restAfter,
  slowed,
} from './evidence/pace.ts';
export {
  contentOf,
  digestOfPage,
  effectOfPage,
  isAnotherUrl,
  isHidden,
  isOutage,
  isPublic,
  isRefusal,
  isThrottle,
  isUsual,
  pageAfter,
  PLAIN,
  watchedPaths,
  type Failure,
  type Page,
  type PageResponse,
} from './evidence/page.ts';
export { fateOf, fatePhrase, MOVE_OUTCOMES, type Fate, type MoveOutcome } from './evidence/move.ts';
export { sectionNamer, type Section } from './evidence/sections.ts';
export {
  failingFiles,
  hasFailed,
  isFirstPass,
  sitemapsAfter,
  type Departure,
  type SitemapEvidence,
  type SitemapPass,
  type SitemapReading,
} from './evidence/sitemaps.ts';
export { reasonsAtEnd, reasonWords, statusOf, type Reason, type Status } from './evidence/status.ts';
export type { DatedTally } from './evidence/tally.ts';
export { reviewSite, withObserved, type Observed, type Reviewed } from './review.ts';
export type { KnownPages } from './evidence/known-pages.ts';
export { OUR_NAME } from './evidence/plan.ts';
export { REASON_CODES, type ReasonCode } from './evidence/status.ts';
export { standingOf, TALLIED_DAYS, type Standing, type Tally } from './evidence/tally.ts';
export { instantIn, localIn, timeZoneNamed } from './timing/zone.ts';
