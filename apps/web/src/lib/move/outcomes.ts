import type { MoveOutcome } from '@robotswatch/incidents';
import type { IconName } from '../ui/icons.ts';
import type { Tone } from '../ui/tone.ts';

interface Look {
  label: string;
  tone: Tone;
  icon: IconName;
}

const OUTCOMES: Record<MoveOutcome, Look> = {
  moved: { label: 'Moved well', tone: 'good', icon: 'check' },
  blocked: { label: 'Blocked by robots.txt', tone: 'critical', icon: 'close' },
  missing: { label: 'Not found (404)', tone: 'critical', icon: 'stop' },
  'not-redirected': { label: 'Not redirected', tone: 'warning', icon: 'warning' },
  elsewhere: { label: 'Sent to another site', tone: 'warning', icon: 'arrow' },
  'one-page': { label: 'Sent to one page', tone: 'critical', icon: 'arrow' },
  'target-not-indexable': { label: 'Target not indexable', tone: 'critical', icon: 'stop' },
  temporary: { label: 'Temporary redirect', tone: 'warning', icon: 'clock' },
  unread: { label: 'Not read yet', tone: 'neutral', icon: 'clock' },
};

const WAITING: Look = { label: 'Not moved yet', tone: 'neutral', icon: 'clock' };

/** Until the move has begun, it is right for a page to be served where it is. */
export const lookOf = (outcome: MoveOutcome, hasBegun: boolean): Look =>
  outcome === 'not-redirected' && !hasBegun ? WAITING : OUTCOMES[outcome];
