import type { Crawler, Purpose } from './crawler.ts';
import { LIST, MINOR } from './minor.ts';
import { compatible, USER_AGENTS } from './user-agents.ts';

type Facts = Partial<Omit<Crawler, 'name' | 'operator' | 'purpose'>>;

const USUAL = {
  dialect: 'google',
  documented: false,
  fallbacks: [],
  readsStar: true,
  obeys: true,
  ignores: false,
  minor: false,
  invited: false,
  obsolete: false,
  crawlDelay: 'unknown',
  note: null,
} as const;

function family(
  operator: string,
  shared: Facts & { source: string },
  members: [string, Purpose, Facts?][],
): Crawler[] {
  return members.map(([name, purpose, facts]) => ({
    name,
    operator,
    purpose,
    userAgent: USER_AGENTS[name] ?? null,
    inUserAgent: USER_AGENTS[name]?.toLowerCase().includes(name.toLowerCase()) ?? false,
    ...USUAL,
    ...shared,
    ...facts,
  }));
}

const GOOGLE = { documented: true, crawlDelay: 'ignored' } as const;
const AS_GOOGLEBOT = { fallbacks: ['Googlebot'] };
const AS_YANDEX = { fallbacks: ['Yandex'] };
const NAMED_ONLY = { readsStar: false };
const IGNORES = { obeys: false, ignores: true };
const MAY_IGNORE = { ...IGNORES, note: 'It fetches for a person, and may ignore robots.txt.' };
const RETIRED = { obeys: false, obsolete: true };
const UNCHECKED = 'Common use in real files; not checked with the operator';

/**
 * Harms, the lint and the timeline are about these. A stored AccessTable is taken to cover them all, so a
 * new one needs a migration of those tables; a new minor crawler needs none.
 */
export const MAJOR_CRAWLERS: readonly Crawler[] = [
  ...family('Google', { ...GOOGLE, source: "Google's list of common crawlers" }, [
    ['Googlebot', 'search'],
    ['Googlebot-Image', 'search', AS_GOOGLEBOT],
    ['Googlebot-Video', 'search', AS_GOOGLEBOT],
    ['Googlebot-News', 'search', AS_GOOGLEBOT],
    ['Google-InspectionTool', 'seo', AS_GOOGLEBOT],
    [
      'Google-CloudVertexBot',
      'ai-user',
      { ...AS_GOOGLEBOT, invited: true, note: "It crawls at a site owner's request." },
    ],
    ['GoogleOther', 'seo', { note: 'It serves research, and has no effect on Search.' }],
    ['GoogleOther-Image', 'seo', { fallbacks: ['GoogleOther'] }],
    ['GoogleOther-Video', 'seo', { fallbacks: ['GoogleOther'] }],
    [
      'Google-Extended',
      'ai-training',
      { note: 'It sends no requests, and controls Gemini training and grounding.' },
    ],
  ]),
  ...family('Google', { ...GOOGLE, source: "Google's list of special-case crawlers and its changelog" }, [
    ['AdsBot-Google', 'ads', NAMED_ONLY],
    ['AdsBot-Google-Mobile', 'ads', NAMED_ONLY],
    ['Mediapartners-Google', 'ads', NAMED_ONLY],
    [
      'Storebot-Google',
      'ads',
      { ...IGNORES, note: 'It may ignore robots.txt under a Merchant Center agreement.' },
    ],
    ['Google-Agent', 'ai-user', MAY_IGNORE],
  ]),
  ...family('Microsoft', { source: "Bing's webmaster blog and help" }, [
    [
      'Bingbot',
      'search',
      { fallbacks: ['msnbot'], crawlDelay: 'honoured', note: 'The msnbot fallback dates from 2012.' },
    ],
    // https://www.bing.com/webmaster/help/which-crawlers-does-bing-use-8c184ec0
    [
      'AdIdxBot',
      'ads',
      {
        note: 'Bing does not say whether it reads `*`; that is assumed.',
        source: "Bing's list of its crawlers",
      },
    ],
  ]),
  ...family(
    'Yandex',
    {
      dialect: 'yandex',
      documented: true,
      crawlDelay: 'ignored',
      source: "Yandex Webmaster help and Yandex's published parser",
    },
    [
      ['YandexBot', 'search', AS_YANDEX],
      ['YandexImages', 'search', AS_YANDEX],
      ['YandexVideo', 'search', AS_YANDEX],
      ['YandexMobileBot', 'search', NAMED_ONLY],
      ['YandexDirect', 'ads', NAMED_ONLY],
      ['YandexAdditionalBot', 'ai-search', { ...NAMED_ONLY, fallbacks: ['YandexAdditional'] }],
      [
        'YaDirectBot',
        'ads',
        {
          ...NAMED_ONLY,
          ...RETIRED,
          note: 'It is now YandexDirect.',
          source: 'Old lists of robots',
        },
      ],
    ],
  ),
  ...family('Apple', { crawlDelay: 'ignored', source: "Apple's Applebot page, as quoted by others" }, [
    ['Applebot', 'search', AS_GOOGLEBOT],
    ['Applebot-Extended', 'ai-training', { note: 'It sends no requests, and controls training only.' }],
  ]),
  ...family('DuckDuckGo', { source: "DuckDuckGo's help, as quoted by others" }, [
    ['DuckDuckBot', 'search', { note: "DuckDuckGo's results come largely from Bing." }],
    ['DuckAssistBot', 'ai-search'],
  ]),
  ...family('Baidu', { source: "Baidu's help, as quoted by others" }, [
    ['Baiduspider', 'search', { note: 'Sources differ on whether the first or the longest rule wins.' }],
  ]),
  // https://webmasterid.com/search-bots/naver-yeti
  ...family('Naver', { source: "Others' lists of crawlers; not checked with the operator" }, [
    ['Yeti', 'search'],
  ]),
  // https://napoveda.seznam.cz/en/seznambot-crawler
  // https://o-seznam.cz/napoveda/vyhledavani/en/crawling-control
  ...family('Seznam', { source: "Seznam's help on SeznamBot and on crawling control" }, [
    ['SeznamBot', 'search'],
  ]),
  // https://aspiegel.com/petalbot
  ...family('Huawei', { source: "Aspiegel's PetalBot page" }, [
    ['PetalBot', 'search', { note: "Its index also serves Huawei's assistant and AI search." }],
  ]),
  // https://www.bninc.cn/wiki/post/id/1531
  ...family('Sogou', { source: "Sogou's help, as quoted by others" }, [
    ['Sogou', 'search', { note: 'Files call it `Sogou web spider`. Any name with that first word counts.' }],
  ]),
  ...family('Rambler', { source: 'Old lists of robots' }, [['StackRambler', 'search', RETIRED]]),
  ...family('OpenAI', { source: "OpenAI's crawler page" }, [
    ['GPTBot', 'ai-training'],
    ['OAI-SearchBot', 'ai-search'],
    ['ChatGPT-User', 'ai-user', MAY_IGNORE],
    ['OAI-AdsBot', 'ads', { obeys: false, note: 'OpenAI does not say whether it obeys.' }],
  ]),
  ...family('Anthropic', { source: "Anthropic's crawler page" }, [
    ['ClaudeBot', 'ai-training', { crawlDelay: 'honoured' }],
    ['Claude-SearchBot', 'ai-search'],
    ['Claude-User', 'ai-user'],
    ['anthropic-ai', 'ai-training', { ...RETIRED, note: 'Anthropic trains with ClaudeBot.' }],
    ['Claude-Web', 'ai-user', { ...RETIRED, note: "Anthropic's page no longer lists it." }],
  ]),
  ...family('Perplexity', { source: "Perplexity's crawler page" }, [
    ['PerplexityBot', 'ai-search'],
    ['Perplexity-User', 'ai-user', MAY_IGNORE],
  ]),
  ...family('Meta', { source: "Meta's crawler page, as quoted by others" }, [
    ['meta-externalagent', 'ai-training'],
    ['meta-webindexer', 'ai-search'],
    ['meta-externalads', 'ads'],
    ['meta-externalfetcher', 'ai-user', MAY_IGNORE],
    ['facebookexternalhit', 'preview', { note: 'It may ignore robots.txt for security checks.' }],
  ]),
  ...family('Amazon', { source: "Amazon's crawler page" }, [
    ['Amazonbot', 'ai-training', { crawlDelay: 'ignored' }],
    [
      'Amzn-SearchBot',
      'ai-search',
      { note: 'When not named, it follows the rules for other search crawlers; Amazon does not say which.' },
    ],
    ['Amzn-User', 'ai-user', MAY_IGNORE],
  ]),
  ...family('Mistral', { source: "Mistral's crawler page" }, [
    ['MistralAI-Training', 'ai-training'],
    ['MistralAI-Index', 'ai-search'],
    ['MistralAI-User', 'ai-user'],
  ]),
  ...family('Common Crawl', { source: "Common Crawl's CCBot page, as quoted by others" }, [
    ['CCBot', 'ai-training', { crawlDelay: 'honoured' }],
  ]),
  ...family('Ai2', { source: "Ai2's crawler page, as quoted by others" }, [['AI2Bot', 'ai-training']]),
  ...family('ByteDance', { source: LIST }, [
    ['Bytespider', 'ai-training', { ...IGNORES, note: 'It is reported not to obey.' }],
  ]),
  ...family('X', { source: "X's archived Cards documentation" }, [
    ['Twitterbot', 'preview', { documented: true }],
  ]),
  ...family('LinkedIn', { source: "One tester's report" }, [
    [
      'LinkedInBot',
      'preview',
      { obeys: false, note: 'It has been seen to obey, but LinkedIn does not say so.' },
    ],
  ]),
  // https://help.pinterest.com/en/business/article/pinterest-crawler
  ...family('Pinterest', { source: "Pinterest's crawler page" }, [['Pinterestbot', 'preview']]),
  ...family('Slack', { source: "Slack's robots page, as quoted by others" }, [
    ['Slackbot', 'preview', { ...IGNORES, note: 'It ignores robots.txt.' }],
  ]),
  ...family('Ahrefs', { source: UNCHECKED }, [['AhrefsBot', 'seo']]),
  ...family('Semrush', { source: "Semrush's crawler page, as quoted by others" }, [
    ['SemrushBot', 'seo', { crawlDelay: 'honoured' }],
  ]),
  ...family('Majestic', { source: UNCHECKED }, [['MJ12bot', 'seo']]),
];

/** `npm run docs` writes these into docs/crawlers.md. */
export const CRAWLERS: readonly Crawler[] = [
  ...MAJOR_CRAWLERS,
  ...MINOR.flatMap(([name, operator, purpose, facts]) => {
    const requests = facts.obsolete ? {} : { userAgent: compatible(name), inUserAgent: true };
    return family(operator, { minor: true, obeys: false, ...requests, ...facts }, [[name, purpose]]);
  }),
];

export const MINOR_NAMES: ReadonlySet<string> = new Set(MINOR.map(([name]) => name));

export const DEFAULT_PRIMARY: readonly string[] = ['Googlebot', 'Bingbot'];

const BY_NAME = new Map(
  CRAWLERS.flatMap((crawler) =>
    [crawler.name, crawler.name.toLowerCase()].map((name) => [name, crawler] as const),
  ),
);

/** The catalogue's entry for a name in any letter case. */
export function findCrawler(name: string): Crawler | undefined {
  return BY_NAME.get(name) ?? BY_NAME.get(name.toLowerCase());
}

/** The same, unless the crawler is a minor one. */
export function findMajor(name: string): Crawler | undefined {
  const crawler = findCrawler(name);
  return crawler?.minor ? undefined : crawler;
}

/** The User-Agent to ask with as a crawler. Null if it makes no requests. One outside the catalogue gets its name alone. */
export function userAgentOf(name: string): string | null {
  const known = findCrawler(name);
  return known ? known.userAgent : compatible(name);
}
