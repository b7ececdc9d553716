// The minor crawlers, from LIST at 0037a9e and HEADERS 1.60.0, not checked with their operators.
// These names of the list are left out:
// - those whose operator or purpose is unclear, such as FriendlyCrawler, QuillBot and WARDBot;
// - software that anyone can run, such as Crawl4AI, img2dataset and Scrapy;
// - other spellings of a crawler in the catalogue, such as CloudVertexBot and `Terra Cotta`;
// - names that do not single a crawler out: `ChatGPT Agent` is read as ChatGPT, an older crawler is also
//   called ExaBot, and Bravebot is reported to crawl under no name of its own.
import type { Crawler, Purpose } from './crawler.ts';

export const LIST = 'github.com/ai-robots-txt/ai.robots.txt';
const HEADERS = 'github.com/monperrus/crawler-user-agents';

type Facts = Pick<Crawler, 'source'> &
  Partial<Pick<Crawler, 'obeys' | 'ignores' | 'invited' | 'obsolete' | 'note'>>;

const UNSTATED = 'No statement that it obeys robots.txt was found.';

// The list marks some crawlers as obeying against their operators' word, so its bare "Yes" counts for nothing.
const LISTED = { source: LIST, note: UNSTATED };
const SEEN = { source: HEADERS, note: UNSTATED };
const OBEYS = { source: `${LIST}, which cites the operator`, obeys: true };
const IGNORES = { source: LIST, ignores: true, note: 'It is reported not to obey.' };

const FOR_CUSTOMERS = "It indexes the sites of its operator's customers.";
const INVITED = { source: LIST, invited: true, note: `${FOR_CUSTOMERS} ${UNSTATED}` };
const AWS = {
  source: "Amazon's documentation of Bedrock, Kendra and Q Business",
  obeys: true,
  invited: true,
  note: 'Customers may point it only at sites that they own or have leave to index.',
};
const ON_DEMAND = { source: LIST, note: `It scrapes what customers ask for, to any end. ${UNSTATED}` };
const SOLD = 'Its data is sold, also for training.';

/** A name cannot hold a space, so the first word stands for it. */
const writtenAs = (name: string, facts: Facts & { note: string }): Facts => ({
  ...facts,
  note: `Files call it \`${name}\`. ${facts.note}`,
});

export const MINOR: readonly [name: string, operator: string, purpose: Purpose, facts: Facts][] = [
  ['Ai2Bot-Dolma', 'Ai2', 'ai-training', LISTED],
  ['Brightbot', 'Bright Data', 'ai-training', LISTED],
  ['ChatGLM-Spider', 'ChatGLM', 'ai-training', SEEN],
  ['cohere-training-data-crawler', 'Cohere', 'ai-training', LISTED],
  ['Cotoyogi', 'ROIS', 'ai-training', LISTED],
  ['DeepSeekBot', 'DeepSeek', 'ai-training', IGNORES],
  ['FacebookBot', 'Meta', 'ai-training', { ...OBEYS, note: 'It is not the crawler of link previews.' }],
  ['Factset_spyderbot', 'FactSet', 'ai-training', LISTED],
  ['ICC-Crawler', 'NICT', 'ai-training', LISTED],
  ['ISSCyberRiskCrawler', 'ISS-Corporate', 'ai-training', IGNORES],
  ['Kangaroo', 'Kangaroo LLM', 'ai-training', writtenAs('Kangaroo Bot', LISTED)],
  ['laion-huggingface-processor', 'LAION', 'ai-training', SEEN],
  ['LAIONDownloader', 'LAION', 'ai-training', IGNORES],
  ['Linguee', 'Linguee', 'ai-training', writtenAs('Linguee Bot', IGNORES)],
  ['omgili', 'Webz.io', 'ai-training', { ...OBEYS, note: SOLD }],
  ['omgilibot', 'Webz.io', 'ai-training', { source: LIST, obsolete: true, note: 'It is now omgili.' }],
  ['PanguBot', 'Huawei', 'ai-training', LISTED],
  ['SBIntuitionsBot', 'SB Intuitions', 'ai-training', OBEYS],
  ['Sidetrade', 'Sidetrade', 'ai-training', writtenAs('Sidetrade indexer bot', LISTED)],
  ['TikTokSpider', 'ByteDance', 'ai-training', LISTED],
  ['Timpibot', 'Timpi', 'ai-training', LISTED],
  ['VelenPublicWebCrawler', 'Velen', 'ai-training', OBEYS],
  ['Webzio-Extended', 'Webz.io', 'ai-training', { source: LIST, note: `${SOLD} ${UNSTATED}` }],

  ['AddSearchBot', 'AddSearch', 'ai-search', INVITED],
  ['AIWebIndex', 'Lyrenth', 'ai-search', OBEYS],
  ['amazon-kendra', 'Amazon', 'ai-search', AWS],
  ['amazon-QBusiness', 'Amazon', 'ai-search', AWS],
  ['Andibot', 'Andi', 'ai-search', LISTED],
  ['Anomura', 'Direqt', 'ai-search', INVITED],
  ['atlassian-bot', 'Atlassian', 'ai-search', OBEYS],
  ['AzureAI-SearchBot', 'Microsoft', 'ai-search', SEEN],
  ['bedrockbot', 'Amazon', 'ai-search', AWS],
  ['Channel3Bot', 'Channel3', 'ai-search', SEEN],
  ['Cloudflare-AutoRAG', 'Cloudflare', 'ai-search', LISTED],
  ['ExaSearchBot', 'Exa', 'ai-search', LISTED],
  ['HenkBot', 'Valyu', 'ai-search', LISTED],
  ['iAskBot', 'iAsk', 'ai-search', SEEN],
  ['iaskspider', 'iAsk', 'ai-search', IGNORES],
  ['LinerBot', 'Liner', 'ai-search', LISTED],
  ['LinkupBot', 'Linkup', 'ai-search', SEEN],
  ['PhindBot', 'Phind', 'ai-search', LISTED],
  ['Querit-SearchBot', 'Querit', 'ai-search', LISTED],
  ['QueritBot', 'Querit', 'ai-search', LISTED],
  ['ShapBot', 'Parallel', 'ai-search', OBEYS],
  ['TavilyBot', 'Tavily', 'ai-search', LISTED],
  ['TerraCotta', 'Ceramic', 'ai-search', OBEYS],
  ['YouBot', 'You.com', 'ai-search', OBEYS],
  ['ZanistaBot', 'Zanista', 'ai-search', SEEN],

  ['AI2Bot-DeepResearchEval', 'Ai2', 'ai-user', LISTED],
  ['AmazonBuyForMe', 'Amazon', 'ai-user', LISTED],
  ['ApifyBot', 'Apify', 'ai-user', ON_DEMAND],
  ['ApifyWebsiteContentCrawler', 'Apify', 'ai-user', ON_DEMAND],
  ['bigsur.ai', 'Big Sur AI', 'ai-user', LISTED],
  ['cohere-ai', 'Cohere', 'ai-user', LISTED],
  ['Crawlspace', 'Crawlspace', 'ai-user', ON_DEMAND],
  ['Devin', 'Devin AI', 'ai-user', LISTED],
  ['FirecrawlAgent', 'Firecrawl', 'ai-user', ON_DEMAND],
  ['GeistHaus-PageFetcher', 'GeistHaus', 'ai-user', LISTED],
  ['Gemini-Deep-Research', 'Google', 'ai-user', LISTED],
  ['Google-Firebase', 'Google', 'ai-user', LISTED],
  // https://www.etavrian.com/news/notebooklm-fetcher-ignores-robots-txt
  [
    'Google-NotebookLM',
    'Google',
    'ai-user',
    {
      source: "Google's list of user-triggered fetchers, as quoted by others",
      ignores: true,
      note: 'It fetches for a person, and generally ignores robots.txt.',
    },
  ],
  ['GoogleAgent-Mariner', 'Google', 'ai-user', LISTED],
  ['GoogleAgent-URLContext', 'Google', 'ai-user', LISTED],
  ['kagi-fetcher', 'Kagi', 'ai-user', LISTED],
  ['Kimi-User', 'Moonshot AI', 'ai-user', LISTED],
  ['KlaviyoAIBot', 'Klaviyo', 'ai-user', { ...OBEYS, invited: true, note: FOR_CUSTOMERS }],
  ['Manus-User', 'Butterfly Effect', 'ai-user', LISTED],
  ['Mozilla-Tabstack', 'Mozilla', 'ai-user', LISTED],
  ['NovaAct', 'Amazon', 'ai-user', LISTED],
  ['Poggio-Citations', 'Poggio', 'ai-user', LISTED],
  ['QualifiedBot', 'Qualified', 'ai-user', INVITED],
  ['Shap-User', 'Parallel', 'ai-user', LISTED],
  ['TongyiBot', 'Alibaba', 'ai-user', LISTED],
  ['TwinAgent', 'Twin', 'ai-user', LISTED],
  ['UseAI', 'Use AI', 'ai-user', LISTED],
  ['wpbot', 'QuantumCloud', 'ai-user', LISTED],
  ['YiyanBot', 'Baidu', 'ai-user', LISTED],

  ['AgentTimes', 'The Agent Times', 'seo', LISTED],
  ['aiHitBot', 'aiHit', 'seo', LISTED],
  ['CragCrawler', 'CragSoftware', 'seo', LISTED],
  [
    'Diffbot',
    'Diffbot',
    'seo',
    { source: LIST, ignores: true, note: 'Its customers decide whether it obeys.' },
  ],
  ['EchoboxBot', 'Echobox', 'seo', LISTED],
  ['ImagesiftBot', 'ImageSift', 'seo', OBEYS],
  ['Panscient', 'Panscient', 'seo', OBEYS],
  ['SemrushBot-OCOB', 'Semrush', 'seo', OBEYS],
  ['SemrushBot-SWA', 'Semrush', 'seo', OBEYS],
  ['Thinkbot', 'Thinkbot', 'seo', IGNORES],
  ['YaK', 'Meltwater', 'seo', LISTED],
];
