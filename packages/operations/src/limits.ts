/** The limits that pages show or check too. Layouts pass them to components as `page.data.limits`. */
export const LIMITS = {
  shortestPassword: 10,
  longestPassword: 128,
  importRows: 100_000,
  importBytes: 20_000_000,
  importTooLarge: 'An import takes at most 20 MB. Split the file, or remove the columns it does not need.',
  /** Of one access log, before and after gzip. */
  logBytes: 4 * 1024 ** 3,
  logTooLarge: 'A log may have at most 4 GiB. Send it in parts.',
  logoBytes: 300_000,
  logoTooLarge:
    'This file is too large: a logo may have at most 300 kB. Save it smaller, such as 600 pixels wide.',
  /** Of a report, in characters. */
  longestTitle: 120,
  longestNote: 800,
  /** In a site's uploaded list. */
  listedUrls: 100_000,
  /** Of a file or a text diff. */
  linesPerPage: 500,
  urlsPerPage: 100,
  /** Of what was blocked when. */
  blocksPerPage: 20,
  /** How many come with an incident. The list of deliveries has the rest. */
  deliveriesPerIncident: 20,
  incidentsAtOnce: 1000,
};

export type Limits = typeof LIMITS;
