import type { Sending } from '../channel-type.ts';
import { isFinal, postJson, resultOfReply } from '../reply.ts';
import type { SendResult } from '../result.ts';

/** Slack's and Discord's words for a webhook that is switched off or revoked, whatever the status. */
const REVOKED = /^(invalid_token|no_service|no_active_hooks|no_team|team_disabled|Invalid Webhook Token)$/i;

/** The service's own word for a fault, such as "channel_is_archived", unless it could be part of the URL. */
function explanation(text: string, url: string): string | null {
  const words = /^[a-z_]{3,60}$|(?<="(?:message|code)":\s?")[A-Za-z ]{3,60}(?=")/.exec(text.trim())?.[0];
  const parts = url.split(/[/?&=:@]/).filter((part) => part.length >= 12);
  return words && !url.includes(words) && !parts.some((part) => words.includes(part)) ? words : null;
}

export async function sendChat(
  client: Sending['client'],
  service: string,
  url: string,
  payload: object,
  ownHeaders: Record<string, string> = {},
): Promise<SendResult> {
  const reply = await postJson(client, url, payload, ownHeaders);
  return resultOfReply(reply, ({ status, text }) => {
    const words = explanation(text, url);
    const permanent = isFinal(status);
    // Discord restricts a sender that goes on calling a webhook after a 404.
    const gone = status === 404 || (permanent && REVOKED.test(words ?? ''));
    const advice = gone
      ? ' The webhook has been removed, or its URL is wrong: give the channel a new URL.'
      : '';
    return {
      error: `${service} answered with status ${status}${words ? ` (${words})` : ''}.${advice}`,
      permanent,
      gone,
    };
  });
}
