// How firewalls are known when they answer in place of a site. These marks are from their makers:
// - Akamai's reference number: https://community.akamai.com/community/cloud-security/blog/2016/04/07/why-is-akamai-blocking-me
// - Anubis's scripts: https://github.com/TecharoHQ/anubis/blob/00146340337354a0dd1787f9476c14e1be937bdf/web/index.templ
// - AWS WAF: https://docs.aws.amazon.com/waf/latest/developerguide/waf-captcha-and-challenge-actions.html
// - Cloudflare's header: https://developers.cloudflare.com/cloudflare-challenges/challenge-types/challenge-pages/detect-response
// The rest are from public issue threads and other projects' detection code, and no maker has confirmed them.
import type { Response } from './connection/exchange.ts';
import { headerLines } from './headers.ts';

const HEADERS = [
  { vendor: 'Cloudflare', header: 'cf-mitigated', value: /^challenge$/i },
  { vendor: 'AWS WAF', header: 'x-amzn-waf-action', value: /^(challenge|captcha)$/i },
  { vendor: 'Vercel', header: 'x-vercel-mitigated', value: /^(challenge|deny)$/i },
  { vendor: 'SiteGround', header: 'sg-captcha', value: /^challenge$/i },
  // Not X-DataDome, which is on the pages that it lets through too.
  { vendor: 'DataDome', header: 'x-dd-b', value: /^[1-9]/ },
  { vendor: 'Anubis', header: 'location', value: /\/\.within\.website\/\?redir=/ },
];

const tag = (name: string, attribute: string): RegExp =>
  new RegExp(`<${name}\\s[^<>]{0,300}?${attribute}`, 'i');
const title = (text: string): RegExp => new RegExp(`<title>\\s*${text}\\s*</title>`, 'i');

/** A page must have every mark of a row. Each row needs markup, which an article about the vendor would escape. */
const PAGES: { vendor: string; marks: RegExp[]; errorOnly?: true }[] = [
  { vendor: 'Anubis', marks: [tag('script', `id=["']?anubis_(challenge|version)\\b`)] },
  // Imperva adds its script to ordinary pages too. Its own pages are a frame, or the script and nothing else.
  { vendor: 'Imperva', marks: [tag('iframe', `src=["']?/_Incapsula_Resource`)] },
  { vendor: 'Imperva', marks: [tag('script', `src=["']?/_Incapsula_Resource`), /<body>\s*<\/body>/i] },
  { vendor: 'Imperva', marks: [/<(body|iframe)[^<>]{0,600}>\s*Request unsuccessful\. Incapsula incident/i] },
  { vendor: 'Imperva', marks: [title('Pardon Our Interruption'), /\bbot\b|reese|incapsula/i] },
  {
    vendor: 'DataDome',
    marks: [tag('(script|iframe)', `src=["']?https://\\w+\\.captcha-delivery\\.com/`)],
    errorOnly: true,
  },
  // Akamai's pages for an origin that is down have a reference too, under other titles.
  { vendor: 'Akamai', marks: [title('Access Denied'), /Reference( |&#32;)(#|&#35;)\d/], errorOnly: true },
  { vendor: 'Akamai', marks: [tag('(div|iframe)', `id=["']?sec-(if-cpt-container|cpt-if)\\b`)] },
  { vendor: 'Akamai', marks: [tag('meta', 'bm-verify='), /\/_sec\/verify\?provider=interstitial/] },
  { vendor: 'Akamai', marks: [/<script>\s*function triggerInterstitialChallenge\(/] },
  { vendor: 'Akamai', marks: [/^\s*\{[^<]{0,2000}"sec-cp-challenge"/], errorOnly: true },
  { vendor: 'Vercel', marks: [title('Vercel Security Checkpoint')], errorOnly: true },
  { vendor: 'Cloudflare', marks: [title('Attention Required! \\| Cloudflare')], errorOnly: true },
];

export function challengeInHeaders(response: Response): string | null {
  const match = HEADERS.find(({ header, value }) =>
    headerLines(response, header).some((line) => value.test(line.trim())),
  );
  return match?.vendor ?? null;
}

export function challengeInPage(status: number, start: Buffer): string | null {
  // A robots.txt may quote anything in a comment.
  if (!/^\s*[<{]/.test(start.toString('utf8', 0, 256))) return null;
  const page = start.toString('latin1');
  const match = PAGES.find(
    ({ marks, errorOnly }) => (status >= 400 || !errorOnly) && marks.every((mark) => mark.test(page)),
  );
  return match?.vendor ?? null;
}
