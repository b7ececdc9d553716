import { durationOf } from '@robotswatch/incidents';
import type { Tone } from '../ui/tone.ts';

export const LEAST_SEVERITIES = {
  notice: 'All incidents, and the daily digest',
  warning: 'All incidents',
  critical: 'Critical incidents only',
};

export function whatItGets(channel: {
  leastSeverity: keyof typeof LEAST_SEVERITIES;
  everyChange: boolean;
  escalateAfterMinutes: number | null;
}): string {
  const { leastSeverity, everyChange, escalateAfterMinutes: minutes } = channel;
  if (minutes) return `Critical incidents that nobody has acknowledged after ${durationOf(minutes * 60)}`;
  if (!everyChange) return LEAST_SEVERITIES[leastSeverity];
  if (leastSeverity === 'notice') return 'All incidents, every change and the daily digest';
  return `${leastSeverity === 'warning' ? 'All' : 'Critical'} incidents and every change`;
}

/** `clause` follows the channel's name in a sentence. */
export const CHANNEL_HEALTH = {
  working: { label: 'On', tone: 'good', clause: 'is on' },
  failing: { label: 'Failing', tone: 'critical', clause: 'is failing' },
  'no-smtp': { label: 'No SMTP server', tone: 'warning', clause: 'gets no mail until an SMTP server is set' },
  off: { label: 'Off', tone: 'neutral', clause: 'is turned off' },
  unsubscribed: { label: 'Unsubscribed', tone: 'warning', clause: 'has unsubscribed' },
  gone: { label: 'Gone', tone: 'critical', clause: 'is gone' },
} satisfies Record<string, { label: string; tone: Tone; clause: string }>;

export const DELIVERY_STATES = {
  pending: { label: 'Waiting', tone: 'notice' },
  sent: { label: 'Sent', tone: 'good' },
  failed: { label: 'Failed', tone: 'critical' },
  unsent: { label: 'Not sent', tone: 'warning' },
  withdrawn: { label: 'Withdrawn', tone: 'neutral' },
} satisfies Record<string, { label: string; tone: Tone }>;

/** Whether a delivery was meant to arrive by now, and has not. */
export const hasFailed = ({
  state,
  error,
}: {
  state: keyof typeof DELIVERY_STATES;
  error: string | null;
}): boolean => state === 'failed' || state === 'unsent' || (state === 'pending' && error !== null);
