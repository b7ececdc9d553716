// What only the worker uses. Nothing here is limited to one workspace.
export { startNextImport, updateImport, type ArchiveImport } from './archive/imports.ts';
export { addArchived, backdateOldest, loadPastEdge, type PastEdge } from './archive/versions.ts';
export { sendEscalations } from './channels/escalations.ts';
export { followDestination, type Channel } from './channels/manage.ts';
export {
  followUpPagerAlerts,
  forgetPagerAlert,
  hasSpentPagerAlert,
  openPagerAlert,
} from './channels/pagers.ts';
export { recordSentTest } from './channels/sent.ts';
export { finishCheck, holdSite } from './checks/hold.ts';
export { loadPackedSituation, loadSituation, type Loaded } from './checks/load.ts';
export {
  awaitsCheckBy,
  dueFeeds,
  hasLogsSince,
  loadFeed,
  noteMaintenance,
  storeLogEvidence,
  storeRangeList,
  type LogFeed,
} from './crawls/feed.ts';
export { markCrawlsStale, reviseDueCrawls } from './crawls/store.ts';
export {
  channelLeases,
  channelToSendTo,
  leaseChannel,
  type ChannelLease,
} from './deliveries/channel-lease.ts';
export { enqueueDigests } from './deliveries/digest.ts';
export { wantsEveryChange, type Outbox } from './deliveries/enqueue.ts';
export { noteOnChannel, recordAttempt, type Attempt } from './deliveries/record.ts';
export { channelsToWake, takeDelivery, type Taken } from './deliveries/dispatch.ts';
export { storeFindings } from './findings/store.ts';
export { applyUpdates } from './incidents/apply.ts';
export { endSnoozes, endWindows, sendReminders } from './incidents/timers.ts';
export {
  backlogOf,
  countDeliveries,
  countWaiting,
  hasLateCheck,
  hasLateMail,
  lastCheckAt,
} from './monitor/backlog.ts';
export { pullInFutureTimes, SKEW_MS } from './monitor/clock.ts';
export { findDueWork, type DueWork } from './monitor/due-work.ts';
export { pruneDeliveries, pruneLog, pruneVersions, sitesToPrune } from './monitor/prune.ts';
export {
  anyAnsweredSince,
  declareOffline,
  declareOnline,
  offlineSince,
  originsToTry,
  tellOffline,
  webhookUrls,
} from './monitor/outage.ts';
export { removeUnusedBodies, vacuum } from './monitor/tidy.ts';
export { withLogo } from './reports/brand.ts';
export { noteGap } from './reports/gaps.ts';
export { enqueueReport } from './reports/shared.ts';
export { finishUnchanged, type Unchanged } from './schedule/finish.ts';
export { claimDue, claimNow, LARGE_FILE_BYTES, siteLeases, type Lease } from './schedule/lease.ts';
export { recheckWorkspace } from './schedule/recheck.ts';
export { keepMoveInStep } from './sites/moves.ts';
export { refreshState } from './sites/state.ts';
export { dueSitemaps, followSitemapLines, loadSitemapJob, readSitemapsSoon } from './evidence/due.ts';
export { loadPages, loadSurroundings } from './evidence/read.ts';
export { loadSitemaps, storeEvidence, storeSitemaps } from './evidence/store.ts';
export { storeVersions } from './versions/store.ts';
export { judgeWhenDue } from './schedule/judge-again.ts';
export { storeLaunch } from './sites/launch.ts';
