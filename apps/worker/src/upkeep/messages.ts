import {
  endSnoozes,
  endWindows,
  enqueueDigests,
  enqueueReport,
  followUpPagerAlerts,
  sendEscalations,
  sendReminders,
} from '@robotswatch/db/worker';
import { outboxGrouped, outboxNow, type Context } from '../context.ts';

/** The messages that time brings, and no check: what a snooze or window held, reminders, escalations, digests and reports. */
export async function enqueueTimedMessages(context: Context): Promise<void> {
  const { db } = context;
  await db.transaction((tx) => endSnoozes(tx, outboxGrouped(context, context.now())));
  await db.transaction((tx) => endWindows(tx, outboxGrouped(context, context.now())));
  await db.transaction((tx) => sendReminders(tx, outboxGrouped(context, context.now())));
  await db.transaction((tx) => sendEscalations(tx, outboxNow(context)));
  await db.transaction((tx) => followUpPagerAlerts(tx, outboxNow(context)));
  await db.transaction((tx) => enqueueDigests(tx, outboxNow(context)));
  await db.transaction((tx) => enqueueReport(tx, outboxNow(context)));
  context.deliverer.wake();
}
