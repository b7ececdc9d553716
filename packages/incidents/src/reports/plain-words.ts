// Incidents and findings as a client would put them. The exact words follow these, for their developer.
import type { IncidentKind, IncidentSeverity } from '../incident.ts';
import { KINDS } from '../kinds/table.ts';

export function plainIncident({
  kind,
  severity,
}: {
  kind: IncidentKind;
  severity: IncidentSeverity;
}): string {
  const { plainly } = KINDS[kind];
  return typeof plainly === 'string' ? plainly : plainly[severity];
}

const FINDINGS: Record<string, string> = {
  'urls-blocked': 'Search engines are told not to read some of your pages',
  'assets-blocked': 'Search engines cannot see the home page as visitors do',
  'images-blocked': 'Your icon or images cannot be shown in search results',
  'section-noindex': 'Some pages ask to be left out of search results',
  'page-noindex': 'Some pages ask to be left out of search results',
  'pages-lost': 'Some pages are missing or do not load',
  'page-not-seen': 'An important page does not load',
  canonical: 'Some pages tell search engines to show another page instead',
  restricted: 'Some pages limit what search engines may show or follow',
  'certificate-expires': "The site's security certificate is about to expire",
  'incomplete-chain': "The site's security certificate is not fully installed",
  'slow-crawl': 'Search engines are told to read the site too slowly to keep up',
  'ai-policy-unmet': 'The site does not yet give AI services the instructions that you chose',
  'sitemap-fails': 'Search engines cannot read your list of pages',
  'sitemap-blocked': 'Search engines cannot read your list of pages',
  'sitemap-not-absolute': 'Search engines are given a wrong address for your list of pages',
  'sitemap-development-host': 'Search engines are given a wrong address for your list of pages',
  'twins-disagree': 'Another address of the site gives search engines different instructions',
  'staging-open': 'A test copy of the site can appear in search results',
  'crawler-served-differently': 'The site may treat a search engine or AI service differently from visitors',
  'crawler-ignores-rules': 'A robot reads pages that it was told not to',
  'logs-stopped': "We no longer receive the site's record of visits by search engines",
  'star-rules-dropped': 'A search engine may read pages that the others are told to skip',
};

/** The codes that are not listed are the lint's. */
export function plainFinding({ code }: { code: string }): string {
  return FINDINGS[code] ?? "The site's instructions to search engines contain a mistake";
}
