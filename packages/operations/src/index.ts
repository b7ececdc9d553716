export { COUNT_CAP, isLimited, type Caller, type Role, type SiteSettings } from '@robotswatch/db';
export type { Effect, ExplainedHarm } from '@robotswatch/incidents';
export { downloadBackup } from './backup.ts';
export { LIMITS, type Limits } from './limits.ts';
export { perform, type Operation, type Output, type Result, type Visitor } from './operation.ts';
export { isoDay } from './period.ts';
export { Refusal, type RefusalDetails, type RefusalReason } from './refusal.ts';
export type { Claims, Client, Services, SignOnPurpose } from './services.ts';
export { addKey, listKeys, revokeKey, authenticateKey } from './account/keys.ts';
export { followLink } from './account/links.ts';
export { mailResetLink } from './account/mail.ts';
export { addUser, addUserKey, setUserPassword } from './account/operator.ts';
export { changePassword, isResetToken, requestPasswordReset, resetPassword } from './account/password.ts';
export { listSessions, revokeSession } from './account/sessions.ts';
export { getSetupToken, getSignInOptions, isSetupToken, setUp, signIn, signOut } from './account/sign-in.ts';
export {
  beginConnecting,
  beginSignOn,
  disconnectSignOn,
  finishSignOn,
  getSignInMethods,
} from './account/sign-on.ts';
export type { LineOrigin } from './analysis/listing.ts';
export type { DiffRow, TextDiff } from './analysis/text-diff.ts';
export type { Candidate, Trial } from './analysis/trial.ts';
export { getChannel, listChannels } from './channels/channel.ts';
export { getDelivery, getDeliveryMail, listDeliveries, retryDelivery } from './channels/deliveries.ts';
export { CHANNEL_TYPES, type ChannelForm } from './channels/destination.ts';
export {
  addChannel,
  removeChannel,
  replaceChannelSecret,
  testChannel,
  updateChannel,
} from './channels/edit.ts';
export {
  getChannelCoverage,
  getSiteChannels,
  listUncoveredSites,
  type SiteChannels,
} from './channels/uncovered.ts';
export { getSubscription, unsubscribe } from './channels/unsubscribe.ts';
export {
  approveFile,
  approveLiveFiles,
  compareWithApproved,
  downloadApproved,
  removeApproved,
} from './files/approved.ts';
export { compareVersions } from './files/compare.ts';
export { exportIndexing, getIndexing, type Indexing } from './files/indexing.ts';
export { getKnownUrls } from './files/known-urls.ts';
export { downloadPolicyFile, exportPolicyFiles, getPolicyFile } from './files/policy.ts';
export { getAccess, listLines } from './files/read.ts';
export { getSituation, testFile } from './files/test-file.ts';
export {
  downloadVersion,
  getVersion,
  getVersionAt,
  listVersions,
  type ShownVersion,
  type VersionInFull,
} from './files/versions.ts';
export {
  dismissFindings,
  exportFindings,
  listFindings,
  tallyFindings,
  type ShownFinding,
} from './findings.ts';
export { getArchiveImport, importArchive, importArchives, type ArchiveImport } from './history/archive.ts';
export { exportBlockedUrls, getBlockedUrls, getUrlHistory, type BlockedUrls } from './history/urls.ts';
export type { Stretch } from './history/lanes.ts';
export { listSiteLog } from './history/log.ts';
export { DAY_MS, type DayState } from './history/strip.ts';
export { getTimeline, type Timeline } from './history/timeline.ts';
export {
  acceptIncident,
  acceptIncidents,
  acknowledgeIncident,
  acknowledgeIncidents,
  reopenIncident,
} from './incidents/act.ts';
export {
  getIncident,
  listIncidents,
  listSelectableIncidents,
  type SelectableIncident,
  type ShownIncident,
} from './incidents/read.ts';
export { exportIncidentUrls } from './incidents/urls.ts';
export { getBrand, removeLogo, setBrandName, setLogo, type ShownBrand } from './reports/brand.ts';
export { getReport, type ShownReport } from './reports/read.ts';
export {
  editSharedReport,
  getLinkedReport,
  listSharedReports,
  removeSharedReport,
  shareReport,
  type SharedReport,
} from './reports/share.ts';
export type { CrawlerAnswer } from './watched/crawler-answers.ts';
export type { WatchedItem } from './watched/item.ts';
export { getWatched } from './watched/read.ts';
export { exportSites } from './site-list/export.ts';
export {
  addListedSites,
  importSites,
  importSitesWithProgress,
  updateListedSites,
  type ImportProgress,
  type ImportReport,
} from './site-list/import.ts';
export { listAiBehaviour, type AiBehaviour } from './crawls/behaviour.ts';
export {
  listCrawls,
  listLastVisits,
  listRobotsFetches,
  type Crawls,
  type LastVisits,
  type RobotsFetch,
} from './crawls/read.ts';
export { uploadLog, uploadLogs, type LogReport } from './crawls/upload.ts';
export { checkSite, snoozeSite, snoozeSites } from './sites/actions.ts';
export {
  addTagWindow,
  listSiteWindows,
  listTagWindows,
  removeTagWindow,
  type SiteWindow,
} from './sites/windows.ts';
export { exportAiAccess, getAiTotals, listAiAccess, type AiRow, type AiTotals } from './sites/ai-access.ts';
export { addSite, removeSite, removeSites, updateSite, updateSites } from './sites/edit.ts';
export { listSites, listTags } from './sites/list.ts';
export { exportMove, getMove, getMoveLinks, type MoveLinks, type ShownMove } from './sites/move.ts';
export { getOverview, markSitesSeen, type SiteRow } from './sites/overview.ts';
export { basicAuthorization } from './sites/headers.ts';
export { AI_PURPOSES, splitTags } from './sites/setting-values.ts';
export { siblingSettings } from './sites/settings.ts';
export { inspectUrl, type ShownInspection } from './sites/inspect.ts';
export { listSiblings, probeSiblings, type Sibling, type SiblingAnswer } from './sites/siblings.ts';
export { getSite, type ShownSite } from './sites/site.ts';
export { invite, listInvitations, withdrawInvitation } from './team/invitations.ts';
export { acceptInvitation, getInvitation } from './team/join.ts';
export { leaveWorkspace, listMembers, removeMember, updateMember } from './team/members.ts';
export { getAttention, getMe } from './team/status.ts';
export {
  addWorkspace,
  listWorkspaces,
  removeWorkspace,
  renameWorkspace,
  switchWorkspace,
} from './team/workspaces.ts';
export {
  getUrlList,
  removeUrlList,
  uploadUrlList,
  uploadUrlLists,
  type UrlListReport,
} from './url-list/upload.ts';
export { getLaunch, suggestKeepBlocked } from './sites/plan.ts';
