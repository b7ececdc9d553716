import {
  isLimited,
  loadPackedSituation,
  readFile,
  sitesKnownAs,
  type Version,
  type WatchedSite,
} from '@robotswatch/db';
import type { PackedSituation } from '@robotswatch/db/packed';
import { isNewSite } from '@robotswatch/incidents';
import type { ScopedContext } from '../operation.ts';
import { found, Refusal } from '../refusal.ts';

/** What crawlers take as the rules. They read nothing from the body of a 4xx. */
export async function rulesIn(
  { db, scope }: ScopedContext,
  version: Version,
  which: 'served' | 'latest',
): Promise<Uint8Array> {
  if (version.outcome !== 'file') return new Uint8Array();
  return found(await readFile(db, scope, version.siteId, version.id), 'version')[which];
}

/** The version whose rules hold now. */
export function requireLiveVersion({ currentVersion, name }: WatchedSite): number {
  if (currentVersion === null)
    throw new Refusal('conflict', `No robots.txt has been read from ${name} yet, so it has no live file.`);
  return currentVersion;
}

/** For a site that is known to be the caller's. Its long lists are for a thread to unpack. */
export async function situationOf({ db, scope }: ScopedContext, site: WatchedSite): Promise<PackedSituation> {
  const { situation } = found(await loadPackedSituation(db, site.id, new Date()), 'site');
  const { movesTo } = situation.site;
  if (!isLimited(scope) || !movesTo?.length) return situation;
  // A move is followed only to addresses that the caller may know of.
  const ends = site.movedTo ? await sitesKnownAs(db, scope, [...movesTo]) : [];
  const isSeen = (address: string): boolean =>
    address === site.movedTo || ends.some(({ origin, twin }) => [origin, twin].includes(address));
  const hosts = situation.evidence.hosts.filter((host) => !isNewSite(host) || isSeen(host.origin));
  return {
    ...situation,
    site: { ...situation.site, movesTo: movesTo.filter(isSeen) },
    evidence: { ...situation.evidence, hosts },
  };
}
