type FindingSeverity = 'notice' | 'warning' | 'critical';

/** One case of a problem: a line, a rule, a sitemap, a host. The cases of one code make one finding. */
export interface Found {
  /** docs/audit.md explains each. */
  code: string;
  severity: FindingSeverity;
  /** Tells it from the other cases, and stays the same wherever its line moves. */
  subject: string;
  message: string;
  line?: number | null;
  /** The known URLs that it affects, and what they bring by the owner's list. */
  urls?: number;
  traffic?: number;
}

/** How far a problem reaches. A dismissal is of one extent. */
export interface Extent {
  severity: FindingSeverity;
  count: number;
  urls: number;
  traffic: number;
  /** Digests of the costliest cases' subjects. */
  keys: string[];
}

/** One problem of one site. */
export interface SiteFinding {
  code: string;
  severity: FindingSeverity;
  /** These two are of the costliest case. The message also counts the rest. */
  line: number | null;
  message: string;
  count: number;
  lines: number[];
  /** The other cases that have something else to say. */
  others: { line: number | null; message: string }[];
  extent: Extent;
}

export interface Audit {
  findings: SiteFinding[];
  /** True during a broad incident. A bad deploy hides findings, and its rollback must not undo their dismissals. */
  keepsDismissed: boolean;
}

export const when = (holds: unknown, found: Found): Found[] => (holds ? [found] : []);
