import { unblockedUrls } from '@robotswatch/robots';
import { crawlerFileSource, endingOfFile, fileSource } from '../harms/file-source.ts';
import type { Kind } from './kind.ts';

export const unblocked: Kind = {
  name: 'URLs unblocked',
  plainly: 'Search engines could read pages that are meant to be off limits',
  onManySites: 'URLs that must stay blocked are open on',
  asAnswer: 'a file that opens URLs which must stay blocked',
  when: { warning: 'A URL that [must stay blocked](approved-file.md#keep-urls-blocked) is open.' },
  needs: 'file',
  closes: 'nothing',
  sources: [
    fileSource({ detect: ({ comparison }) => unblockedUrls(comparison), mayBeCovered: true, findings: null }),
    crawlerFileSource('unblocked', false),
  ],
  ending: endingOfFile,
  recovered: ({ site }) => `The URLs of ${site} that must stay blocked are blocked again`,
};
