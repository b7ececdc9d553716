import type { SendResult } from '@robotswatch/channels';
import { isPager } from '@robotswatch/channels/table';
import {
  channelLeases,
  channelsToWake,
  followDestination,
  forgetPagerAlert,
  hasSpentPagerAlert,
  leaseChannel,
  openPagerAlert,
  recordAttempt,
  takeDelivery,
  withLogo,
  type Attempt,
  type Channel,
  type ChannelLease,
  type Taken,
} from '@robotswatch/db/worker';
import { followUpMessage, isFollowUp, nextAttemptAt, type Message } from '@robotswatch/incidents';
import type { Context } from '../context.ts';

type Sending = Pick<Context, 'db' | 'settings' | 'tasks' | 'log' | 'sender' | 'metrics' | 'now'>;

const NO_SMTP = 'Not sent, because SMTP_URL is not set.';

/** Makes one attempt, and stores what it means for later ones. */
export async function sendTo(
  { db, sender, settings, now }: Sending,
  channel: Channel,
  id: string,
  message: Message,
): Promise<SendResult> {
  const { destination, workspaceId, unsubscribeToken } = channel;
  const unsubscribeUrl =
    destination.type === 'email' ? `${settings.publicUrl}/unsubscribe/${unsubscribeToken}` : null;
  const trigger = isPager(destination) ? message.entries.find((entry) => !isFollowUp(entry)) : undefined;
  const send = (what: Message): Promise<SendResult> =>
    sender.send(destination, what, { id, unsubscribeUrl, workspaceId });
  // A trigger that joins a spent alert would page nobody, so that one is resolved first.
  if (trigger && (await hasSpentPagerAlert(db, channel, trigger))) {
    const resolved = await send(followUpMessage(trigger, 'worsened', now()));
    if (resolved.outcome !== 'sent') return resolved;
    await forgetPagerAlert(db, channel, trigger);
  }
  const opened = trigger && (await openPagerAlert(db, channel, trigger));
  const result = await send(message);
  if (opened && result.outcome === 'failed' && result.permanent) await forgetPagerAlert(db, channel, trigger);
  if (result.outcome === 'sent' && result.moved) await followDestination(db, channel, result.moved);
  return result;
}

async function attempt(context: Sending, { channel, delivery }: Taken): Promise<Attempt> {
  // A pager hears the end of what it was told, even if its channel has since been changed, turned off or removed.
  if (channel.state !== 'active' && !delivery.destination)
    return { outcome: 'held', state: 'failed', error: 'The channel is switched off.' };

  const message = await withLogo(context.db, channel.workspaceId, delivery.message);
  const destination = delivery.destination ?? channel.destination;
  const result = await sendTo(context, { ...channel, destination }, delivery.id, message);
  if (result.outcome === 'sent') return result;
  if (result.outcome === 'unconfigured') return { outcome: 'held', state: 'unsent', error: NO_SMTP };
  const retryAt = nextAttemptAt({ ...delivery, ...result }, context.now());
  return { ...result, retryAt, throttled: result.retryAfterSeconds !== null };
}

export interface Deliverer {
  /** Sends what is due on each channel that has no sender, in the background. Call it after a commit. */
  wake(): void;
  renew(): Promise<void>;
}

/** Each channel has its own sender, so one that is slow or failing delays no other. */
export function createDeliverer(context: Sending): Deliverer {
  const { db, settings, tasks, log } = context;
  const held = new Set<ChannelLease>();

  async function sendNext(lease: ChannelLease): Promise<boolean> {
    const groupSeconds = settings.alertGroupSeconds;
    const taken = await takeDelivery(db, lease, { groupSeconds, now: context.now() });
    if (!taken) return false;
    if (taken === 'held') return true;
    const { channel, delivery, decided } = taken;
    if (decided.reason === 'withdraw') return true;
    const result = await attempt(context, taken);
    // Recorded only after the send: a crash in between sends it again, under the same id.
    await recordAttempt(db, delivery, result, context.now());

    const about = { delivery: delivery.id, channel: channel.id, type: channel.destination.type };
    context.metrics.deliveries.inc({ channel: about.type, result: result.outcome });
    if (result.outcome === 'failed') log.warn({ ...about, reason: result.error }, 'delivery failed');
    else log.info(about, `delivery ${result.outcome}`);
    return true;
  }

  async function drain(channelId: string): Promise<void> {
    const lease = await leaseChannel(db, channelId, settings.leaseSeconds);
    if (!lease) return;
    held.add(lease);
    try {
      while (!tasks.draining && (await sendNext(lease)));
    } finally {
      held.delete(lease);
      await channelLeases.release(db, [lease]);
    }
  }

  return {
    wake: tasks.oneAtATime('waking channels', async () => {
      for (const channelId of await channelsToWake(db, context.now()))
        if (!tasks.draining) void tasks.run('delivering', drain(channelId));
    }),
    renew: () => channelLeases.renew(db, [...held], settings.leaseSeconds),
  };
}
