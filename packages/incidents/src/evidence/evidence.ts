import type { UrlList, WeightUnit } from '@robotswatch/robots';
import type { LogEvidence } from '../crawls/evidence.ts';
import type { CrawlerView } from './crawler-view.ts';
import type { DomainHost } from './domain-hosts.ts';
import type { OtherHost } from './other-hosts.ts';
import type { Page } from './page.ts';
import type { Section } from './sections.ts';
import type { SitemapEvidence } from './sitemaps.ts';
import type { DatedTally } from './tally.ts';
import type { TwinFile } from './twin.ts';

/** Times are in epoch milliseconds. */
export interface Certificate {
  host: string;
  validTo: number;
  expiresSoon: boolean;
  /** Whether one that did not expire soon has been seen. */
  wasFresh: boolean;
}

/** Set once a site has told us to slow down. */
export interface Pace {
  /** Each level doubles the gap between requests, and halves the pages of a day. */
  level: number;
  /** No page is read before this. */
  restUntil: number;
}

/** Something that was seen once, and is not believed until it is seen again. */
export interface Doubt {
  source: 'page' | 'host' | 'crawler-file' | 'crawler-home';
  /** A path, an origin or a crawler. */
  name: string;
  effect: string;
  since: number;
}

/** What a check observes, beside robots.txt and the pages. */
export interface Surroundings {
  /** What the home page needs on its own site. */
  assets: string[];
  icons: string[];
  shareImages: string[];
  hosts: OtherHost[];
  domainHosts: DomainHost[];
  /** Empty unless the site has `askAsCrawler`. */
  crawlerViews: CrawlerView[];
  /** The hosts that left out an intermediate certificate on the way to the home page. */
  incompleteChains: string[];
  certificate: Certificate | null;
  twinFiles: TwinFile[];
  twinFilesAt: Date | null;
  /** When the home page was last asked for. */
  pagesAt: Date | null;
  /** When a 503 first said that the site would be back, while that 503 lasts. */
  maintenanceUntil: number | null;
  pace: Pace | null;
  doubts: Doubt[];
}

/** Which pages are to be read until the next round, which makes the next plan. */
export interface Plan {
  /** What `sections` were chosen from. */
  basis: string;
  sections: Section[];
  /** The home page, pinned pages, the ten with most clicks, and each section's samples. */
  stable: string[];
  /** Those that the next round reads: not read yet, or harmed. */
  again: string[];
  /** Each with when it is due, and the digest of the response that is expected. */
  queue: [dueAt: number, path: string, expected: string][];
}

/** What can be said of an uploaded list without loading it. */
export interface ListSummary {
  urls: number;
  /** Null for a plain list. */
  unit: WeightUnit | null;
  total: number;
  /** ISO 8601. */
  uploadedAt: string;
}

/** All that has been observed of a site but its robots.txt. */
export interface Evidence extends Surroundings, SitemapEvidence {
  /** The URLs that someone uploaded. */
  list: UrlList | null;
  listSummary: ListSummary | null;
  /** Every known page that has been read. */
  pages: Page[];
  plan: Plan | null;
  /** The oldest first. A day that is left out was like the one before it. */
  tallies: DatedTally[];
  /** Null until an access log has been sent. */
  logs: LogEvidence | null;
}
