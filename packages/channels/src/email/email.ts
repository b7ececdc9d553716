import { z } from 'zod';
import { channelType } from '../channel-type.ts';

export const email = channelType()({
  label: 'Email',
  hint: 'The recipient needs no account, and can unsubscribe in one click.',
  fields: {
    address: {
      label: 'Mail address',
      noun: 'an address',
      input: 'email',
      schema: z
        .string()
        .toLowerCase()
        .max(254)
        .pipe(z.email('This is not a mail address, such as name@example.com.')),
    },
  },
  reader: ({ address }) => address,
  target: ({ address }) => address,
  send: async ({ address }, message, { mailer, id, publicUrl, unsubscribeUrl, workspaceId }) =>
    mailer?.send(address, message, id, { publicUrl, unsubscribeUrl, workspaceId }) ?? {
      outcome: 'unconfigured',
    },
});
