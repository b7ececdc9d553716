export { countAttempt, forgetAttempts, forgiveAttempt, type Limit } from './accounts/attempts.ts';
export {
  actsAs,
  atLeast,
  KEY_ROLES,
  ROLES,
  type Caller,
  type Grant,
  type KeyRole,
  type Role,
} from './accounts/caller.ts';
export {
  hasIdentityAt,
  removeIdentity,
  setIdentity,
  userWithIdentity,
  type Identity,
} from './accounts/identities.ts';
export {
  acceptInvitation,
  addInvitation,
  findInvitation,
  invitationsTo,
  listInvitations,
  markInvitationMailed,
  removeInvitation,
} from './accounts/invitations.ts';
export { addKey, callerWithKey, listKeys, removeKey } from './accounts/keys.ts';
export { workspaceOfLink, type LinkTarget } from './accounts/links.ts';
export { changeMember, listMembers } from './accounts/members.ts';
export { callerWithSession, listSessions, removeSession, switchSession } from './accounts/sessions.ts';
export { addFirstOwner, addUser, findUser, hasUsers, reclaimUser, setPassword } from './accounts/users.ts';
export {
  addWorkspace,
  allWorkspaces,
  firstWorkspace,
  removeWorkspace,
  renameWorkspace,
  withUserLocked,
  withWorkspaceLocked,
  workspacesOf,
  type Workspace,
} from './accounts/workspaces.ts';
export { groupSitesByTags, sitesWithoutTags, type TagGroup } from './channels/coverage.ts';
export {
  addChannel,
  findChannel,
  listChannels,
  removeChannel,
  stopMailTo,
  updateChannel,
  type Channel,
} from './channels/manage.ts';
export { escalateOpenIncidents } from './channels/escalations.ts';
export { channelsWithLastDelivery } from './channels/sent.ts';
export { findSubscription, unsubscribe } from './channels/unsubscribe.ts';
export { loadPackedSituation, loadSituation } from './checks/load.ts';
export {
  findFeeds,
  loadRangeLists,
  noteUpload,
  openFeeds,
  siteAddresses,
  type LogFeed,
} from './crawls/feed.ts';
export { loadAiCrawlers } from './crawls/behaviour.ts';
export { loadHistory } from './crawls/history.ts';
export {
  brokenRules,
  crawlDays,
  crawlTotals,
  lastAnswers,
  partsWithPath,
  type CrawlDay,
} from './crawls/read.ts';
export { addCrawls, type CrawlerLine } from './crawls/store.ts';
export { loadStory } from './crawls/story.ts';
export { findDelivery, listDeliveries } from './deliveries/list.ts';
export type { Database, Db } from './connection/database.ts';
export { openDatabase } from './connection/open.ts';
export { pingDatabase, probeWriting } from './connection/ping.ts';
export { syncPath } from './connection/sync.ts';
export { removeExpired } from './monitor/tidy.ts';
export { PlainError, reasonOf } from './plain-error.ts';
export type { Jobs, Reply, Request, Requests, SendResult } from './queue/jobs.ts';
export { createFairQueue, type FairQueue, type Lane } from './queue/fair-queue.ts';
export { startQueue, type Queue } from './queue/queue.ts';
export * as schema from './schema/index.ts';
export { secretNamed } from './secret.ts';
export { countPagerAlerts } from './channels/pagers.ts';
export { rerouteAlerts } from './deliveries/reroute.ts';
export { retryDelivery } from './deliveries/dispatch.ts';
export {
  acceptIncident,
  acceptIncidents,
  acknowledgeIncidents,
  reopenIncident,
  type ActionResult,
} from './incidents/act.ts';
export { isStale, staleBefore } from './schedule/stale.ts';
export { addSites, type NewSite, type Site, type SiteSettings } from './sites/add.ts';
export { addNewSite, listMoves, lockMoves, restartMove, type SiteMove } from './sites/moves.ts';
export { removeSites } from './sites/remove.ts';
export { snoozeSites } from './sites/snooze.ts';
export {
  addTagWindow,
  countTagged,
  coversSite,
  listTagWindows,
  removeTagWindow,
  windowLog,
} from './sites/windows.ts';
export { resumeNewSites, updateSites, type SiteEdit } from './sites/update.ts';
export { readFile } from './versions/read-file.ts';
export { readAttention, type Attention } from './attention.ts';
export { COUNT_CAP } from './capped-count.ts';
export { findIncident, listIncidentKeys, listIncidents, type ListedIncident } from './incidents/list.ts';
export { incidentSpans, type IncidentSpan } from './incidents/spans.ts';
export { deliveriesAbout, listLog, type IncidentDelivery, type LogEntry } from './incidents/trail.ts';
export { countByAccess, currentAccess } from './sites/current-access.ts';
export { glanceAtSites, MOST_UNSEEN, type Glance } from './sites/glance.ts';
export { readEvidence, type EvidenceSummary } from './evidence/read.ts';
export {
  findSite,
  listSites,
  sitesAt,
  sitesKnownAs,
  type SiteOrder,
  type WatchedSite,
} from './sites/list.ts';
export { isLimited, workspaceOf, type Scope } from './sites/scope.ts';
export { markSeen } from './sites/seen.ts';
export { tagsInUse } from './sites/tags.ts';
export { tallySites, type SiteTally } from './sites/tally.ts';
export { earlierFiles, type EarlierFile } from './versions/earlier-files.ts';
export {
  accessHistory,
  findVersion,
  listVersions,
  storedEffect,
  type AccessHistory,
  type Turn,
  type Version,
} from './versions/list.ts';
export { holdsData } from './backup/catalogue.ts';
export { backupStream } from './backup/download.ts';
export { openBackup } from './backup/read.ts';
export { restoreBackup } from './backup/restore.ts';
export { writeBackup } from './backup/write.ts';
export { readImport, requestImports } from './archive/imports.ts';
export { listFindings, tallyFindings, type Finding, type FindingFilter } from './findings/list.ts';
export { FINDING_SEVERITIES, setDismissed } from './findings/store.ts';
export { readBrand, updateBrand, type Brand } from './reports/brand.ts';
export { loadReport } from './reports/load.ts';
export {
  addSharedReport,
  editSharedReport,
  emptyReports,
  findReportByToken,
  listSharedReports,
  makerOf,
  removeSharedReport,
  renewReportLink,
  revokeReportLink,
  type SharedReport,
} from './reports/shared.ts';
export { replaceUrlList, summaryOfList } from './sites/url-list.ts';
export { pastFiles, pastVersions, versionBefore, type PastVersion } from './versions/past-files.ts';
export { approveFile, findApproved, removeApproved, type ApprovedFile } from './versions/approved.ts';
