import { expect, it } from 'vitest';
import { heldUntil } from './pace.ts';

/** The seconds at which a channel gets messages, if news falls due at these. */
function messagesFor(dueSeconds, groupSeconds = 10, tone = 'critical') {
  const sent = [];
  let waiting = false;
  for (let second = 0; second < 1000; second++) {
    waiting ||= dueSeconds.includes(second);
    const at = new Date(second * 1000);
    const awaitsRepairs = tone === 'resolved' && second < dueSeconds.at(-1);
    if (!waiting || heldUntil({ sent, awaitsRepairs, groupSeconds }, at)) continue;
    waiting = false;
    sent.push({ at, tone });
  }
  return sent.map(({ at }) => at / 1000);
}

const everyTenSeconds = (until) => Array.from({ length: until / 10 }, (_, n) => 10 * (n + 1));

it('holds back neither a block nor its repair', () => {
  expect(messagesFor([10, 25, 400, 415])).toEqual([10, 25, 400, 415]);
});

it('sends one message a minute while alerts keep coming', () => {
  expect(messagesFor(everyTenSeconds(300))).toEqual([10, 20, 80, 140, 200, 260, 320]);
});

it('pauses less for a shorter grouping window', () => {
  expect(messagesFor([1, 2, 3], 1)).toEqual([1, 2, 8]);
});

it('takes no notice of messages from before the clock was set back', () => {
  const sent = [3_600_000, 3_610_000].map((at) => ({ at: new Date(at), tone: 'critical' }));
  expect(heldUntil({ sent, awaitsRepairs: false, groupSeconds: 10 }, new Date(0))).toBeNull();
});

it('tells the first and the last of many repairs at once, and none later than five minutes', () => {
  expect(messagesFor(everyTenSeconds(200), 10, 'resolved')).toEqual([10, 200]);
  expect(messagesFor([10, 20, 900], 10, 'resolved')).toEqual([10, 310, 900]);
});
