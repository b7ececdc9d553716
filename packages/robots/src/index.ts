export {
  CRAWLERS,
  DEFAULT_PRIMARY,
  findCrawler,
  findMajor,
  MAJOR_CRAWLERS,
  userAgentOf,
} from './crawlers/catalogue.ts';
export type { Crawler, Purpose } from './crawlers/crawler.ts';
export { byImportance, TRAINING_PREFERENCE } from './crawlers/names.ts';
export { diffRobots, type CrawlerDiff, type DiffOptions, type RobotsDiff } from './diff/diff-robots.ts';
export type { DirectiveChange } from './diff/directive-changes.ts';
export { weightOf, type KnownList, type OutcomeGroup } from './diff/groups.ts';
export { blockersOn, sectionsOf, type Section } from './diff/known-urls.ts';
export type { Example } from './diff/outcome.ts';
export { crawlersIn } from './diff/summary.ts';
export { followVerdicts } from './diff/verdict-changes.ts';
export { explain, explainHarm, type Explanation, type QuotedLine } from './explain/explain-harm.ts';
export type { Fix } from './explain/fix.ts';
export { lineText, parseRobots, SIZE_LIMIT, type Robots } from './file/robots.ts';
export { formatOf } from './file/format.ts';
export { AI_POLICY_CRAWLERS, aiPolicyBreaches, policyAccess, policyBreaches } from './harms/ai-policy.ts';
export { aiStanceOf, type AiStance } from './harms/ai-stance.ts';
export { closures, exposures, missingRules } from './harms/access.ts';
export { blockedUrls, LARGE_SHARE, type EarlierBlocks, type Past } from './harms/blocked-urls.ts';
export { compare, type Comparison } from './harms/comparison.ts';
export { slowCrawls } from './harms/crawl-delay.ts';
export { coverOf, findHarms, harmsOfChange } from './harms/find-harms.ts';
export { mergeFacts, type FileFact, type Harm, type HarmKind, type WeighedFact } from './harms/harm.ts';
export { blockedExamples, unblockedUrls } from './harms/keep-blocked.ts';
export { missingSitemap } from './harms/sitemap-fault.ts';
export {
  countOf,
  siteOf,
  trafficOf,
  type AiPolicy,
  type Site,
  type SiteContext,
  type SitemapReading,
  type UrlList,
  type WeightUnit,
} from './harms/site.ts';
export {
  directoryOf,
  hashOf,
  totalOf,
  UrlSampler,
  weightsOf,
  type Sample,
  type Sampling,
} from './harms/url-sample.ts';
export { groupBy, memo, obtain } from './memo.ts';
export { formatFinding } from './lint/file.ts';
export type { Finding, FindingCode } from './lint/finding.ts';
export { everyFinding, foldAlike, lint } from './lint/lint.ts';
export { counted, listOf, percent, plainSentence, printable, quote, splitQuotes } from './prose.ts';
export { applyCleanParams } from './records/clean-param.ts';
export { crawlDelayOf, type CrawlDelay } from './records/crawl-delay.ts';
export { splitManaged } from './records/managed.ts';
export { diffOnSite } from './diff/diff-robots.ts';
export { isManaged } from './records/managed.ts';
export { isDevelopmentHost, sameSitemaps, sitemapsOf } from './records/sitemaps.ts';
export { accessOf, accessSummary, UNNAMED_PATH, type Access, type AccessGroup } from './rules/access.ts';
export { rulesFor, sameRules, select } from './rules/rule-set.ts';
export { generalPaths } from './rules/shape.ts';
export { areTwins, isOnOrigin, mayGetHeadersOf, pathOf } from './rules/url-path.ts';
export { agentLine, cite, verdict, type Citation, type Verdict } from './rules/verdict.ts';
export { SEVERITIES, worstOf, type Severity } from './severity.ts';
export { applyAiPolicy, writeAiPolicy } from './write/ai-policy.ts';
export { UneditableFile } from './write/block.ts';
export { costsOf, type PolicyCosts } from './write/costs.ts';
export { PRESET_NAMES, presetFile, PRESETS, type PresetName } from './write/presets.ts';
export { withSitemaps } from './write/sitemaps.ts';
