// Messages about robotswatch itself.
import { counted } from '@robotswatch/robots';
import { durationOf, UTC, type Message } from '../message.ts';

function plain(parts: Pick<Message, 'type' | 'tone' | 'subject' | 'lead'>): Message {
  return { ...parts, entries: [], brief: false, more: 0, action: { label: 'Open the dashboard', path: '/' } };
}

/** The sites that a channel serves: how many, and the name of one. */
export interface ServedSites {
  count: number;
  name: string;
}

const namesOf = ({ count, name }: ServedSites): string => (count === 1 ? name : counted(count, 'site'));

function offlineMessage(sites: ServedSites, since: Date): Message {
  const isOne = sites.count === 1;
  return plain({
    type: 'monitor',
    tone: 'warning',
    subject: `Warning: ${namesOf(sites)} ${isOne ? 'is' : 'are'} down, or robotswatch is offline`,
    lead: `Since ${UTC.format(since)}, robotswatch has been unable to reach ${isOne ? sites.name : 'any site'}, or anything else outside its own network. Open ${isOne ? 'the site' : sites.name} yourself: if that fails too, it is down, which stops Google crawling it. If it works, check the network and DNS of the machine that runs robotswatch. Until something responds, no incident is opened and no downtime is counted.`,
  });
}

function onlineMessage(sites: ServedSites, since: Date, now: Date): Message {
  return plain({
    type: 'monitor',
    tone: 'resolved',
    subject: `Resolved: robotswatch can check ${namesOf(sites)} again`,
    lead: `Connections work again. Nothing could be reached for ${durationOf((now.getTime() - since.getTime()) / 1000)}, from ${UTC.format(since)}. A site that is still down will get an alert of its own. A change that was made and undone in that time was not seen.`,
  });
}

export function outageMessage(sites: ServedSites, outage: NonNullable<Message['outage']>): Message {
  const since = new Date(outage.since);
  const told = outage.until
    ? onlineMessage(sites, since, new Date(outage.until))
    : offlineMessage(sites, since);
  return { ...told, outage };
}

export function testMessage(): Message {
  return plain({
    type: 'test',
    tone: 'notice',
    subject: 'Test: this channel works',
    lead: 'Someone pressed the test button in robotswatch. Alerts for this channel will arrive here.',
  });
}
