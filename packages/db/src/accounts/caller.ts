import type { Scope } from '../sites/scope.ts';

/** From the least to the most. */
export const ROLES = ['viewer', 'editor', 'owner'] as const;
export type Role = (typeof ROLES)[number];

/** A key may also have `logs`, with which it sends access logs as an editor, and does nothing else. */
export const KEY_ROLES = [...ROLES, 'logs'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export const actsAs = (role: KeyRole): Role => (role === 'logs' ? 'editor' : role);

/** What a member may do, and see. Only a viewer can have `tags`, which limit them to the sites with one of these. */
export interface Grant {
  role: Role;
  tags: string[] | null;
}

/** A user, acting in one workspace. */
export interface Caller {
  /** `admin` marks the installation's first owner. */
  user: { id: string; email: string; admin: boolean };
  workspaceId: string;
  workspaceName: string;
  role: Role;
  /** The sites that they may see. A key has its user's. */
  scope: Scope;
  /** True for an API key with a lesser role than its user's. */
  restricted: boolean;
  /** True for an API key with the role `logs`. */
  onlySendsLogs?: boolean;
  /** Null for an API key. */
  sessionId: string | null;
}

export const atLeast = (role: Role, least: Role): boolean => ROLES.indexOf(role) >= ROLES.indexOf(least);
