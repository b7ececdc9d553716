import { userAgentOf } from '@robotswatch/robots';
import { until } from './process.ts';

/** Each is an address and a User-Agent. The lists in ranges/ have the first three. */
export const GOOGLE = ['192.0.2.1', userAgentOf('Googlebot')];
export const GPTBOT = ['192.0.2.17', userAgentOf('GPTBot')];
export const CHATGPT = ['192.0.2.33', userAgentOf('ChatGPT-User')];
export const IMPOSTOR = ['198.51.100.7', GOOGLE[1]];
export const VISITOR = [
  '198.51.100.99',
  'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
];

/** A line in the combined format. */
export function logLine([address, agent], time, path, status = 200) {
  const stamp = new Date(time)
    .toUTCString()
    .replace(/^\w+, (\d+) (\w+) (\d+) (\S+) GMT/, '$1/$2/$3:$4 +0000');
  return `${address} - - [${stamp}] "GET ${path} HTTP/1.1" ${status} 512 "-" "${agent}"\n`;
}

/** Requests for numbered pages, a second apart, that end at `time`. */
export const logLines = (who, time, count, { status = 200, under = '/p/' } = {}) =>
  Array.from({ length: count }, (_, n) =>
    logLine(who, time - (count - 1 - n) * 1000, under + n, status),
  ).join('');

/** Crawls are listed by UTC day, so a line that is dated ahead must not fall on tomorrow. */
export const roomInToday = (seconds) =>
  until(() => Date.now() % 86_400_000 < 86_400_000 - seconds * 1000, 'midnight', seconds + 10);
