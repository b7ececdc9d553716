import { findIncident, findVersion, loadSituation } from '@robotswatch/db';
import { judgedOrigin, type Situation } from '@robotswatch/incidents';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { csvOf, fileNameFor } from '../csv.ts';
import { download } from '../fields.ts';
import { rulesIn } from '../files/sources.ts';
import { operation } from '../operation.ts';
import { found } from '../refusal.ts';

export const exportIncidentUrls = operation({
  summary: 'Download every known URL of an incident, as CSV',
  description:
    "Once it has ended, these are those of today's known URLs that its file blocked. If they are fewer than " +
    "the incident counted, the file's name says so, as in `noindex-10-of-240.csv`.",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: download,
  async handle(context, { id }) {
    const { db, scope } = context;
    const incident = found(await findIncident(db, scope, id), 'incident');
    const { siteId, version, baselineVersion, kind } = incident;
    const rulesOf = async (number: number | null): Promise<Uint8Array | null> => {
      const stored = number === null ? null : await findVersion(db, scope, siteId, number);
      return stored && rulesIn(context, stored, 'served');
    };
    let situation!: Situation;
    const urls = await analyse(context, 'incidentUrls', async () => {
      ({ situation } = found(await loadSituation(db, siteId, new Date()), 'incident'));
      const files = {
        alerted: await rulesOf(version),
        before: await rulesOf(baselineVersion === version ? null : baselineVersion),
      };
      return { situation, incident: { ...incident, files } };
    });

    const { site, evidence } = situation;
    const { paths = [], weights = null } = evidence.list ?? {};
    const weightOf = new Map(paths.map((path, place) => [path, weights?.values[place]]));
    const rows = urls.map((url) => [
      url.startsWith('/') ? judgedOrigin(site) + url : url,
      ...(weights ? [weightOf.get(url)] : []),
    ]);
    const { urlCount } = incident.report;
    const part = urls.length < urlCount ? `-${urls.length}-of-${urlCount}` : '';
    return {
      fileName: fileNameFor(site.name, `${kind}${part}.csv`),
      content: csvOf(['url', ...(weights ? [weights.unit] : [])], [rows]),
    };
  },
});
