import { INCIDENT_KINDS } from '@robotswatch/incidents';
import { z } from 'zod';
import { incidentSeverity } from '../incidents/read.ts';
import { access, severity } from './versions.ts';

export const offset = z.int32().min(0).default(0).describe('How many rows to skip.');

/** For a window of rows that begins at `offset`. */
export const rowLimit = (most: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(most).default(most).describe('How many rows to give.');

export const citation = z.object({ line: z.int(), text: z.string() });

export const lintFinding = z.object({
  code: z.string(),
  severity,
  line: z.int().nullable(),
  message: z.string(),
});
export const lintFindings = z.object({
  items: z.array(lintFinding).describe('The most severe first: up to 100, and ten of a kind.'),
  total: z.int().describe('How many the file has, listed or not.'),
});

export const harm = z.object({
  kind: z.enum(INCIDENT_KINDS),
  severity: incidentSeverity,
  effect: z.string(),
  cause: z.string(),
  quote: z.array(citation.extend({ deciding: z.boolean() })),
  impact: z.string().nullable(),
  fix: z
    .object({
      text: z.string(),
      body: z.string().describe('The whole file with the fix made.'),
      version: z.int().nullable().describe('For a rollback, the version to go back to.'),
    })
    .nullable(),
  advice: z.string().nullable().describe('What to do, where that is not an edit of the file.'),
  crawlers: z.array(z.string()),
  urls: z.array(z.string()),
  urlCount: z.int(),
});

const examples = z.array(
  z.object({
    url: z.string().describe('Made up from the rule: the site may have no such URL.'),
    before: citation.nullable(),
    after: citation.nullable(),
  }),
);

const knownList = z.object({
  count: z.int(),
  urls: z.array(z.string()),
  sections: z.array(z.object({ section: z.string(), count: z.int() })),
});

const group = z.object({
  crawlers: z.array(z.string()),
  names: z.array(z.string()).describe('The same crawlers for a reader, the most important first.'),
  others: z.boolean().describe('Whether crawlers that neither file names belong here too.'),
  changed: z.boolean(),
  before: access,
  after: access,
  blocked: examples,
  opened: examples,
  moreBlocked: z.boolean(),
  moreOpened: z.boolean(),
  sameLines: z.boolean().describe("If false, the examples cite the first crawler's lines."),
  exact: z.boolean().describe('If true, an empty list of examples proves that no URL changed that way.'),
  known: z.object({ total: z.int(), judged: z.int(), blocked: knownList, opened: knownList }),
});

export const effect = z.object({
  severity,
  summary: z.string().describe('In every sentence, text from the file is enclosed in backticks.'),
  harms: z.array(harm),
  groups: z.array(group).describe('Crawlers with the same outcome, the most important change first.'),
  moreGroups: z.int(),
  directives: z.array(z.object({ directive: z.string(), text: z.string() })),
});
