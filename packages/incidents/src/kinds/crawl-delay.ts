import { slowCrawls } from '@robotswatch/robots';
import { decidingLine, endingOfFile, fileSource, wasSoBefore } from '../harms/file-source.ts';
import type { Kind, Source } from './kind.ts';

const inFile: Source = fileSource({
  detect: ({ comparison }) => slowCrawls(comparison),
  // A site that outgrows its delay has changed nothing.
  isStanding: wasSoBefore,
  findings(facts, assessment) {
    const { effect, cause, quote } = inFile.report(facts, assessment);
    const line = decidingLine({ quote });
    return [{ code: 'slow-crawl', severity: 'warning', subject: '', line, message: `${effect}. ${cause}` }];
  },
});

export const crawlDelay: Kind = {
  name: 'Crawl too slow',
  plainly: 'Search engines were told to read the site too slowly to keep up',
  onManySites: 'the Crawl-delay is too long on',
  asAnswer: 'a file with too long a Crawl-delay',
  when: { warning: 'With its Crawl-delay, a crawler needs over 30 days for the known URLs.' },
  needs: 'file',
  closes: 'nothing',
  sources: [inFile],
  ending: endingOfFile,
  recovered: ({ site, crawlers }) => `${crawlers} can crawl ${site} in a month again`,
};
