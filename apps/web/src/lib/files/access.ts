import { counted, findCrawler, type Access } from '@robotswatch/robots';

/** Nearly every site blocks some paths, which is no fault, and must not read as one. */
export function accessWords(access: Access, paths?: number): string {
  if (access !== 'partial') return access === 'open' ? 'Open' : 'Closed';
  return `Open, except ${paths ? counted(paths, 'path') : 'some paths'}`;
}

/** Such a crawler is let in even by a file that blocks everyone, so its access says nothing of the site. */
export const ignoresStar = (crawler: string): boolean => findCrawler(crawler)?.readsStar === false;

/** Whether a group of crawlers is open only because they ignore `User-agent: *`. */
export const isUnaddressed = (access: Access, crawlers: string[]): boolean =>
  access === 'open' && crawlers.length > 0 && crawlers.every(ignoresStar);
