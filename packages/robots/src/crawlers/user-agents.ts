// What the major crawlers send as User-Agent. SeznamBot's and Pinterestbot's are from their operators' pages.
// The rest are from github.com/monperrus/crawler-user-agents 1.60.0, or from others who quote them.

export const compatible = (...parts: string[]): string => `Mozilla/5.0 (compatible; ${parts.join('; ')})`;

const WEBKIT = 'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko';
const webKit = (...parts: string[]): string => `${WEBKIT}; compatible; ${parts.join('; ')})`;

/** Stands where an operator writes `Chrome/W.X.Y.Z`. */
const CHROME = 'Chrome/119.0.6045.214 Safari/537.36';

/** The smartphone crawler, which is the one that Google indexes with. */
const GOOGLEBOT =
  'Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/119.0.6045.214 Mobile Safari/537.36 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)';

const openAi = (product: string, page: string): string =>
  `${WEBKIT}); compatible; ${product}; +https://openai.com/${page}`;
const yandex = (name: string): string => compatible(`${name}/3.0`, '+http://yandex.com/bots');
const meta = (name: string): string =>
  `${name}/1.1 (+https://developers.facebook.com/docs/sharing/webmasters/crawler)`;
const amazon = (name: string): string => `${webKit(`${name}/0.1`)} ${CHROME}`;
const mistral = (name: string): string => webKit(`${name}/1.0`, '+https://docs.mistral.ai/robots');

/** A name that is not here makes no requests. */
export const USER_AGENTS: Readonly<Partial<Record<string, string>>> = {
  Googlebot: GOOGLEBOT,
  'Googlebot-Image': 'Googlebot-Image/1.0',
  'Googlebot-Video': 'Googlebot-Video/1.0',
  // It has no header of its own.
  'Googlebot-News': GOOGLEBOT,
  'Google-InspectionTool': compatible('Google-InspectionTool/1.0'),
  'Google-CloudVertexBot': `${webKit('Google-CloudVertexBot', '+https://cloud.google.com/enterprise-search')} ${CHROME}`,
  GoogleOther: 'GoogleOther',
  'GoogleOther-Image': 'GoogleOther-Image/1.0',
  'GoogleOther-Video': 'GoogleOther-Video/1.0',
  'AdsBot-Google': 'AdsBot-Google (+http://www.google.com/adsbot.html)',
  'AdsBot-Google-Mobile':
    'Mozilla/5.0 (Linux; Android 5.0; SM-G920A) AppleWebKit (KHTML, like Gecko) Chrome Mobile Safari (compatible; AdsBot-Google-Mobile; +http://www.google.com/mobile/adsbot.html)',
  'Mediapartners-Google': 'Mediapartners-Google',
  'Storebot-Google': `Mozilla/5.0 (X11; Linux x86_64; Storebot-Google/1.0) AppleWebKit/537.36 (KHTML, like Gecko) ${CHROME}`,
  'Google-Agent':
    'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko; compatible; Google-Agent)',
  Bingbot: compatible('bingbot/2.0', '+http://www.bing.com/bingbot.htm'),
  AdIdxBot: compatible('adidxbot/2.0', '+http://www.bing.com/bingbot.htm'),
  YandexBot: yandex('YandexBot'),
  YandexImages: yandex('YandexImages'),
  YandexVideo: yandex('YandexVideo'),
  YandexMobileBot:
    'Mozilla/5.0 (iPhone; CPU iPhone OS 8_1 like Mac OS X) AppleWebKit/600.1.4 (KHTML, like Gecko) Version/8.0 Mobile/12B411 Safari/600.1.4 (compatible; YandexMobileBot/3.0; +http://yandex.com/bots)',
  YandexDirect: yandex('YandexDirect'),
  YandexAdditionalBot: yandex('YandexAdditionalBot'),
  Applebot:
    'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_10_1) AppleWebKit/600.2.5 (KHTML, like Gecko) Version/8.0.2 Safari/600.2.5 (Applebot/0.1; +http://www.apple.com/go/applebot)',
  DuckDuckBot: 'DuckDuckBot/1.1; (+http://duckduckgo.com/duckduckbot.html)',
  DuckAssistBot: 'DuckAssistBot/1.2; (+http://duckduckgo.com/duckassistbot.html)',
  Baiduspider: compatible('Baiduspider/2.0', '+http://www.baidu.com/search/spider.html'),
  Yeti: compatible('Yeti/1.1', '+http://naver.me/spd'),
  SeznamBot: compatible('SeznamBot/4.0', '+http://napoveda.seznam.cz/seznambot-intro/'),
  PetalBot: 'Mozilla/5.0 (compatible;PetalBot;+https://webmaster.petalsearch.com/site/petalbot)',
  Sogou: 'Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)',
  GPTBot: webKit('GPTBot/1.0', '+https://openai.com/gptbot'),
  'OAI-SearchBot': openAi('OAI-SearchBot/1.0', 'searchbot'),
  'ChatGPT-User': openAi('ChatGPT-User/1.0', 'bot'),
  'OAI-AdsBot': openAi('OAI-AdsBot/1.0', 'adsbot'),
  ClaudeBot: webKit('ClaudeBot/1.0', '+claudebot@anthropic.com'),
  'Claude-SearchBot': webKit('Claude-SearchBot/1.0', '+https://www.anthropic.com'),
  'Claude-User': webKit('Claude-User/1.0', '+Claude-User@anthropic.com'),
  PerplexityBot: webKit('PerplexityBot/1.0', '+https://perplexity.ai/perplexitybot'),
  'Perplexity-User': webKit('Perplexity-User/1.0', '+https://perplexity.ai/perplexity-user'),
  'meta-externalagent': meta('meta-externalagent'),
  'meta-webindexer': meta('meta-webindexer'),
  'meta-externalads': meta('meta-externalads'),
  'meta-externalfetcher': meta('meta-externalfetcher'),
  facebookexternalhit: 'facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)',
  Amazonbot: amazon('Amazonbot'),
  'Amzn-SearchBot': amazon('Amzn-SearchBot'),
  'Amzn-User': amazon('Amzn-User'),
  'MistralAI-Training': mistral('MistralAI-Training'),
  'MistralAI-Index': mistral('MistralAI-Index'),
  'MistralAI-User': mistral('MistralAI-User'),
  CCBot: 'CCBot/2.0 (https://commoncrawl.org/faq/)',
  AI2Bot: 'Mozilla/5.0 (compatible) AI2Bot (+https://www.allenai.org/crawler)',
  Bytespider:
    'Mozilla/5.0 (Linux; Android 5.0) AppleWebKit/537.36 (KHTML, like Gecko) Mobile Safari/537.36 (compatible; Bytespider; spider-feedback@bytedance.com)',
  Twitterbot: 'Twitterbot/1.0',
  LinkedInBot: 'LinkedInBot/1.0 (compatible; Mozilla/5.0; Apache-HttpClient +http://www.linkedin.com)',
  Pinterestbot: compatible('Pinterestbot/1.0', '+https://www.pinterest.com/bot.html'),
  Slackbot: 'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)',
  AhrefsBot: compatible('AhrefsBot/7.0', '+http://ahrefs.com/robot/'),
  SemrushBot: compatible('SemrushBot/7~bl', '+http://www.semrush.com/bot.html'),
  MJ12bot: compatible('MJ12bot/v1.4.8', 'http://mj12bot.com/'),
};
