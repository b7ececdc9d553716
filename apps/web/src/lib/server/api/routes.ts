import * as operations from '@robotswatch/operations';
import type { Operation, Result, Role } from '@robotswatch/operations';
import { framedMail, jsonLines, rawFile, streamedFile, textFile, type Format } from './responses.ts';

/** Where an operation is served, and how. */
interface Binding<Field = string, Returned = unknown> {
  /** Its group in the OpenAPI document. */
  tag: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under /api/v1. The rest of the input is the query of a GET or DELETE, or else the JSON body. */
  path: string;
  /** In the OpenAPI document, where generated clients rely on it. By default the operation's name. */
  operationId?: string;
  /** By default 200, or 204 for an operation with no output. With 204, only pages get the output. */
  status?: 201 | 204;
  /** A field that may also be sent as the whole body, as text or as bytes. The rest go in the query. */
  textBody?: Field;
  /** The field that is the whole body, as a stream of bytes. The rest go in the query. host/dashboard.ts has its path too. */
  streamBody?: Field;
  /** By default, JSON. */
  format?: Format<Returned>;
  /** Follows the operation's description in the OpenAPI document. */
  note?: string;
}

type Exports = typeof operations;
type MemberOperations = {
  [Name in keyof Exports as Exports[Name] extends { role: Role } ? Name : never]: Exports[Name];
};

const csvFile = streamedFile('text/csv');
const SEND_LIST =
  'Send the file itself as text/csv, text/plain or application/zip, with `dryRun` in the query.';

/** Every operation that a member can call has a route, so leaving one out is a type error. `null` keeps one for pages. */
const BINDINGS: {
  [Name in keyof MemberOperations]: Binding<
    keyof MemberOperations[Name]['input']['shape'],
    Result<MemberOperations[Name]['output']>
  > | null;
} = {
  downloadBackup: {
    tag: 'account',
    method: 'GET',
    path: '/backup',
    format: streamedFile('application/gzip'),
  },
  addKey: { tag: 'account', method: 'POST', path: '/keys', status: 201 },
  listKeys: { tag: 'account', method: 'GET', path: '/keys' },
  revokeKey: { tag: 'account', method: 'DELETE', path: '/keys/{id}' },
  changePassword: { tag: 'account', method: 'PUT', path: '/me/password' },
  getSignInMethods: null,
  disconnectSignOn: null,
  listSessions: { tag: 'account', method: 'GET', path: '/sessions' },
  revokeSession: { tag: 'account', method: 'DELETE', path: '/sessions/{id}' },

  getChannelCoverage: { tag: 'channels', method: 'GET', path: '/channels/coverage' },
  listUncoveredSites: { tag: 'channels', method: 'GET', path: '/channels/uncovered' },
  getSiteChannels: { tag: 'channels', method: 'GET', path: '/sites/{id}/channels' },
  getChannel: { tag: 'channels', method: 'GET', path: '/channels/{id}' },
  listChannels: { tag: 'channels', method: 'GET', path: '/channels' },
  testChannel: { tag: 'channels', method: 'POST', path: '/channels/{id}/test' },
  addChannel: { tag: 'channels', method: 'POST', path: '/channels', status: 201 },
  removeChannel: { tag: 'channels', method: 'DELETE', path: '/channels/{id}' },
  replaceChannelSecret: { tag: 'channels', method: 'POST', path: '/channels/{id}/secret' },
  updateChannel: { tag: 'channels', method: 'PATCH', path: '/channels/{id}' },

  listAiBehaviour: { tag: 'crawls', method: 'GET', path: '/ai-access/behaviour' },
  listCrawls: { tag: 'crawls', method: 'GET', path: '/sites/{id}/crawls' },
  listLastVisits: { tag: 'crawls', method: 'GET', path: '/sites/{id}/crawls/visits' },
  listRobotsFetches: { tag: 'crawls', method: 'GET', path: '/sites/{id}/crawls/fetches' },
  uploadLog: { tag: 'crawls', method: 'POST', path: '/sites/{id}/logs', streamBody: 'log' },
  uploadLogs: { tag: 'crawls', method: 'POST', path: '/logs', streamBody: 'log' },

  getDelivery: { tag: 'deliveries', method: 'GET', path: '/deliveries/{id}' },
  getDeliveryMail: { tag: 'deliveries', method: 'GET', path: '/deliveries/{id}/mail', format: framedMail },
  listDeliveries: { tag: 'deliveries', method: 'GET', path: '/deliveries' },
  retryDelivery: { tag: 'deliveries', method: 'POST', path: '/deliveries/{id}/retry' },

  compareVersions: { tag: 'files', method: 'GET', path: '/sites/{id}/versions/{version}/compare' },
  getIndexing: { tag: 'files', method: 'GET', path: '/sites/{id}/coverage', operationId: 'getCoverage' },
  exportIndexing: { tag: 'files', method: 'GET', path: '/sites/{id}/coverage/export', format: csvFile },
  getMove: { tag: 'sites', method: 'GET', path: '/sites/{id}/move' },
  exportMove: { tag: 'sites', method: 'GET', path: '/sites/{id}/move/export', format: csvFile },
  getMoveLinks: { tag: 'sites', method: 'GET', path: '/sites/{id}/move/links' },
  getKnownUrls: { tag: 'files', method: 'GET', path: '/sites/{id}/known-urls' },
  getAccess: { tag: 'files', method: 'GET', path: '/sites/{id}/versions/{version}/access' },
  listLines: { tag: 'files', method: 'GET', path: '/sites/{id}/versions/{version}/lines' },
  getPolicyFile: { tag: 'files', method: 'GET', path: '/sites/{id}/policy' },
  downloadPolicyFile: { tag: 'files', method: 'GET', path: '/sites/{id}/policy/file', format: rawFile },
  exportPolicyFiles: {
    tag: 'files',
    method: 'POST',
    path: '/sites/policy/export',
    format: streamedFile('application/zip'),
  },
  // Its shape is the decision code's own, and is no promise to other programs.
  getSituation: null,
  testFile: {
    tag: 'files',
    method: 'POST',
    path: '/sites/{id}/test',
    textBody: 'file',
    note: 'Send JSON, or the file itself as text/plain with the rest in the query.',
  },

  getUrlList: { tag: 'files', method: 'GET', path: '/sites/{id}/urls' },
  removeUrlList: { tag: 'files', method: 'DELETE', path: '/sites/{id}/urls' },
  uploadUrlList: { tag: 'files', method: 'PUT', path: '/sites/{id}/urls', textBody: 'file', note: SEND_LIST },
  uploadUrlLists: { tag: 'files', method: 'PUT', path: '/urls', textBody: 'file', note: SEND_LIST },

  approveFile: {
    tag: 'plan',
    method: 'PUT',
    path: '/sites/{id}/approved',
    textBody: 'file',
    note: 'Send the file itself as text/plain.',
  },
  downloadApproved: { tag: 'plan', method: 'GET', path: '/sites/{id}/approved', format: textFile },
  removeApproved: { tag: 'plan', method: 'DELETE', path: '/sites/{id}/approved' },
  compareWithApproved: { tag: 'plan', method: 'GET', path: '/sites/{id}/approved/compare' },
  approveLiveFiles: { tag: 'plan', method: 'POST', path: '/sites/approve' },
  getLaunch: { tag: 'plan', method: 'GET', path: '/sites/{id}/launch' },
  suggestKeepBlocked: { tag: 'plan', method: 'GET', path: '/sites/{id}/keep-blocked/suggestions' },

  dismissFindings: { tag: 'findings', method: 'POST', path: '/findings/dismiss' },
  exportFindings: { tag: 'findings', method: 'GET', path: '/findings/export', format: csvFile },
  listFindings: { tag: 'findings', method: 'GET', path: '/findings' },
  tallyFindings: { tag: 'findings', method: 'GET', path: '/findings/tally' },

  exportBlockedUrls: {
    tag: 'history',
    method: 'GET',
    path: '/sites/{id}/blocked-urls/export',
    format: csvFile,
  },
  getArchiveImport: { tag: 'history', method: 'GET', path: '/sites/{id}/archive' },
  getBlockedUrls: { tag: 'history', method: 'GET', path: '/sites/{id}/blocked-urls' },
  getUrlHistory: { tag: 'history', method: 'GET', path: '/sites/{id}/url-history' },
  getVersionAt: { tag: 'history', method: 'GET', path: '/sites/{id}/version-at' },
  importArchive: { tag: 'history', method: 'POST', path: '/sites/{id}/archive' },
  importArchives: { tag: 'history', method: 'POST', path: '/sites/archive' },

  exportIncidentUrls: { tag: 'incidents', method: 'GET', path: '/incidents/{id}/urls', format: csvFile },
  acceptIncident: { tag: 'incidents', method: 'POST', path: '/incidents/{id}/accept' },
  acceptIncidents: { tag: 'incidents', method: 'POST', path: '/incidents/accept' },
  acknowledgeIncident: { tag: 'incidents', method: 'POST', path: '/incidents/{id}/acknowledge' },
  acknowledgeIncidents: { tag: 'incidents', method: 'POST', path: '/incidents/acknowledge' },
  reopenIncident: { tag: 'incidents', method: 'POST', path: '/incidents/{id}/reopen' },
  getIncident: { tag: 'incidents', method: 'GET', path: '/incidents/{id}' },
  listSelectableIncidents: null,
  listIncidents: { tag: 'incidents', method: 'GET', path: '/incidents' },

  getReport: { tag: 'reports', method: 'GET', path: '/report' },
  listSharedReports: { tag: 'reports', method: 'GET', path: '/reports' },
  removeSharedReport: { tag: 'reports', method: 'DELETE', path: '/reports/{id}' },
  editSharedReport: { tag: 'reports', method: 'PATCH', path: '/reports/{id}', operationId: 'setReportLink' },
  getBrand: { tag: 'reports', method: 'GET', path: '/brand' },
  setBrandName: { tag: 'reports', method: 'PATCH', path: '/brand' },
  setLogo: {
    tag: 'reports',
    method: 'PUT',
    path: '/brand/logo',
    textBody: 'file',
    note: 'Send the file itself, as application/octet-stream or any image type.',
  },
  removeLogo: { tag: 'reports', method: 'DELETE', path: '/brand/logo' },
  shareReport: { tag: 'reports', method: 'POST', path: '/reports', status: 201 },

  addSite: {
    tag: 'sites',
    method: 'POST',
    path: '/sites',
    status: 201,
    note: 'An origin that the workspace has already is a 409.',
  },
  listAiAccess: { tag: 'sites', method: 'GET', path: '/ai-access' },
  exportAiAccess: { tag: 'sites', method: 'GET', path: '/ai-access/export', format: csvFile },
  getAiTotals: { tag: 'sites', method: 'GET', path: '/ai-access/totals' },
  checkSite: { tag: 'sites', method: 'POST', path: '/sites/{id}/check' },
  updateSite: { tag: 'sites', method: 'PATCH', path: '/sites/{id}' },
  updateSites: { tag: 'sites', method: 'PATCH', path: '/sites' },
  exportSites: { tag: 'sites', method: 'GET', path: '/sites/export', format: csvFile },
  getSite: { tag: 'sites', method: 'GET', path: '/sites/{id}' },
  getWatched: { tag: 'sites', method: 'GET', path: '/sites/{id}/watched', operationId: 'getSiteCoverage' },
  importSites: { tag: 'sites', method: 'POST', path: '/sites/import', textBody: 'text' },
  importSitesWithProgress: {
    tag: 'sites',
    method: 'POST',
    path: '/sites/import/stream',
    textBody: 'text',
    format: jsonLines,
    note:
      'Answers with lines of JSON, `{ "done", "total", "added" }`, until `done` equals `total`. ' +
      'Invalid rows are skipped: a dry run of /sites/import names them.',
  },
  inspectUrl: { tag: 'sites', method: 'POST', path: '/sites/{id}/inspect' },
  listSites: { tag: 'sites', method: 'GET', path: '/sites' },
  listSiteLog: { tag: 'sites', method: 'GET', path: '/sites/{id}/log' },
  getOverview: { tag: 'sites', method: 'GET', path: '/overview' },
  removeSite: { tag: 'sites', method: 'DELETE', path: '/sites/{id}' },
  removeSites: { tag: 'sites', method: 'POST', path: '/sites/remove' },
  markSitesSeen: { tag: 'sites', method: 'POST', path: '/sites/seen' },
  listSiblings: { tag: 'sites', method: 'GET', path: '/sites/{id}/siblings' },
  probeSiblings: { tag: 'sites', method: 'POST', path: '/sites/{id}/siblings/probe' },
  snoozeSite: { tag: 'sites', method: 'POST', path: '/sites/{id}/snooze' },
  snoozeSites: { tag: 'sites', method: 'POST', path: '/sites/snooze' },
  listSiteWindows: { tag: 'sites', method: 'GET', path: '/sites/{id}/windows' },
  listTagWindows: { tag: 'sites', method: 'GET', path: '/windows' },
  addTagWindow: { tag: 'sites', method: 'POST', path: '/windows', status: 201 },
  removeTagWindow: { tag: 'sites', method: 'DELETE', path: '/windows/{id}' },
  listTags: { tag: 'sites', method: 'GET', path: '/tags' },
  getTimeline: { tag: 'sites', method: 'GET', path: '/sites/{id}/timeline' },

  invite: { tag: 'team', method: 'POST', path: '/invitations', status: 201 },
  listInvitations: { tag: 'team', method: 'GET', path: '/invitations' },
  withdrawInvitation: { tag: 'team', method: 'DELETE', path: '/invitations/{id}' },
  leaveWorkspace: { tag: 'team', method: 'POST', path: '/workspace/leave' },
  listMembers: { tag: 'team', method: 'GET', path: '/members' },
  removeMember: { tag: 'team', method: 'DELETE', path: '/members/{id}', status: 204 },
  updateMember: { tag: 'team', method: 'PATCH', path: '/members/{id}' },
  addWorkspace: { tag: 'team', method: 'POST', path: '/workspaces', status: 201 },
  listWorkspaces: { tag: 'team', method: 'GET', path: '/workspaces' },
  removeWorkspace: { tag: 'team', method: 'DELETE', path: '/workspace' },
  renameWorkspace: { tag: 'team', method: 'PATCH', path: '/workspace' },
  switchWorkspace: { tag: 'team', method: 'POST', path: '/workspaces/{id}/switch' },

  downloadVersion: {
    tag: 'versions',
    method: 'GET',
    path: '/sites/{id}/versions/{version}/raw',
    format: rawFile,
  },
  getVersion: { tag: 'versions', method: 'GET', path: '/sites/{id}/versions/{version}' },
  listVersions: { tag: 'versions', method: 'GET', path: '/sites/{id}/versions' },

  getAttention: { tag: 'workspace', method: 'GET', path: '/attention' },
  getMe: { tag: 'workspace', method: 'GET', path: '/me' },
};

export interface Route extends Binding {
  name: string;
  operation: Operation;
  /** The names of the path's parameters. */
  parameters: string[];
}

export const ROUTES: Route[] = Object.entries(BINDINGS).flatMap(([name, binding]) =>
  !binding
    ? []
    : {
        ...(binding as Binding),
        name,
        operation: operations[name as keyof MemberOperations],
        parameters: [...binding.path.matchAll(/\{(\w+)\}/g)].map(([, parameter]) => parameter!),
      },
);
