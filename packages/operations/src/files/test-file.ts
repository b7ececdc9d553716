import type { PackedSituation } from '@robotswatch/db/packed';
import { SEVERITIES } from '@robotswatch/robots';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { fileContent, siteId } from '../fields.ts';
import { operation } from '../operation.ts';
import { requireSite } from '../sites/site.ts';
import { citation, effect, harm, lintFindings } from './schemas.ts';
import { requireLiveVersion, situationOf } from './sources.ts';
import { severity } from './versions.ts';

const LARGEST_FILE = 5 * 1024 * 1024;

export const getSituation = operation({
  summary: 'Get the data that the editor needs to evaluate a draft in the browser',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({ situation: z.custom<PackedSituation>() }),
  async handle(context, { id }) {
    const site = await requireSite(context, id);
    return { situation: await analyse(context, 'situationForEditor', () => situationOf(context, site)) };
  },
});

export const testFile = operation({
  summary: "Test a draft robots.txt against a site's live file and known URLs",
  description: 'It is evaluated as a check would evaluate it after a deploy. Nothing is stored.',
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: siteId,
    file: fileContent('The candidate robots.txt.').refine(
      ({ length }) => length <= LARGEST_FILE,
      'The file is over the limit of 5 MiB.',
    ),
    failOn: severity.exclude(['none']).default('warning'),
    urls: z.array(z.string().max(4000)).max(100).default([]).describe('URLs or paths to give verdicts on.'),
    crawlers: z
      .array(z.string().max(100))
      .max(20)
      .default([])
      .describe('For those verdicts; by default the primary ones.'),
  }),
  output: effect.extend({
    passed: z.boolean().describe('Whether `severity` is below `failOn`.'),
    liveVersion: z.int(),
    standing: z
      .array(harm.extend({ accepted: z.boolean() }))
      .describe('Problems of the live file that remain. They do not count towards `severity`.'),
    findings: lintFindings,
    elsewhere: z
      .array(z.object({ url: z.string(), origin: z.string() }))
      .describe(
        'Those of `urls` that are on another origin. This file does not govern them, so they get no verdict.',
      ),
    verdicts: z.array(
      z.object({
        crawler: z.string(),
        path: z.string(),
        allowed: z.boolean(),
        allowedNow: z.boolean().describe('Under the live file.'),
        rule: citation.nullable(),
      }),
    ),
  }),
  async handle(context, { id, file, failOn, urls, crawlers }) {
    const site = await requireSite(context, id);
    let liveVersion = requireLiveVersion(site);
    const trial = await analyse(context, 'tryFile', async () => {
      const situation = await situationOf(context, site);
      liveVersion = situation.site.currentVersion!;
      return { situation, file, urls, crawlers: crawlers.length > 0 ? crawlers : site.primary };
    });
    const passed = SEVERITIES.indexOf(trial.severity) < SEVERITIES.indexOf(failOn);
    return { ...trial, passed, liveVersion };
  },
});
