import { hostname } from 'node:os';
import type { Message } from '@robotswatch/incidents';
import { createTransport, type NodemailerError, type SendMailOptions } from 'nodemailer';
import type { SendResult } from '../result.ts';
import { clientName } from './client-name.ts';
import type { MailLinks } from './links.ts';
import { renderMail } from './render-mail.ts';
import { LOGO_CID } from './report-html.ts';
import { smtpFailure } from './smtp-failure.ts';

/**
 * For the whole conversation: nodemailer's own time limits start again with every byte. The dashboard waits
 * longer than this for a test or an invitation (`SEND_WAIT_SECONDS` in operations).
 */
const SEND_MS = 45_000;
const MAX_REFERENCES = 20;

export interface Mailer {
  send(address: string, message: Message, id: string, links: MailLinks): Promise<SendResult>;
  /** Whether the server answers and takes the login. */
  isReachable(): Promise<boolean>;
  close(): void;
}

/** Every mail about an incident refers to the same made-up first message, which threads them. */
function threading(message: Message, id: string, domain: string): SendMailOptions {
  const messageId = (name: string): string => `<${encodeURIComponent(name)}@${domain}>`;
  const incidents = new Set(message.entries.flatMap(({ incidentId }) => incidentId ?? []));
  const references = [...incidents]
    .slice(0, MAX_REFERENCES)
    .map((incident) => messageId(`incident.${incident}`));
  const threads = message.type !== 'digest' && references.length > 0;
  return { messageId: messageId(id), ...(threads && { references, inReplyTo: references[0] }) };
}

function attachmentsOf({ report }: Message): SendMailOptions['attachments'] {
  if (!report?.logo) return [];
  const { type, bytes } = report.logo;
  return [
    {
      cid: LOGO_CID,
      contentType: type,
      filename: type.replace('image/', 'logo.'),
      content: Buffer.from(bytes),
    },
  ];
}

function headersFor({ unsubscribeUrl }: MailLinks): SendMailOptions['headers'] {
  return {
    'Auto-Submitted': 'auto-generated',
    'X-Auto-Response-Suppress': 'All',
    ...(unsubscribeUrl !== null && {
      // Prepared, so that it is not folded: some mailbox providers ignore the header if it is.
      'List-Unsubscribe': { prepared: true, value: `<${new URL(unsubscribeUrl).href}>` },
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    }),
  };
}

/** A login needs TLS, even on loopback, unless the URL says `ignoreTLS=true` or `requireTLS=false`. */
function requiresTls(smtpUrl: string): boolean {
  const { username, password, searchParams } = new URL(smtpUrl);
  return Boolean(username || password) && searchParams.get('ignoreTLS') !== 'true';
}

export function createMailer(
  smtpUrl: string,
  from: string,
  publicUrl: string,
  sendMs: number = SEND_MS,
): Mailer {
  const domain = /@([a-z\d.-]+)>?\s*$/i.exec(from)?.[1] ?? 'robotswatch.invalid';
  const transport = createTransport({
    // The URL's own options override those below.
    url: smtpUrl,
    requireTLS: requiresTls(smtpUrl),
    name: clientName(hostname(), publicUrl, domain),
    connectionTimeout: 15_000,
    greetingTimeout: 15_000,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return {
    async send(address, message, id, links) {
      const mail: SendMailOptions = {
        from: from.includes('<') ? from : { name: 'robotswatch', address: from },
        // As an object, so that a comma in it cannot add a recipient.
        to: { name: '', address },
        ...renderMail(message, links),
        ...threading(message, id, domain),
        headers: headersFor(links),
        attachments: attachmentsOf(message),
        textEncoding: 'quoted-printable',
        signal: AbortSignal.timeout(sendMs),
      };
      return transport.sendMail(mail).then(
        () => ({ outcome: 'sent' }),
        (error: NodemailerError) => smtpFailure(error, smtpUrl),
      );
    },
    isReachable: () => transport.verify().catch(() => false),
    close: () => transport.close(),
  };
}
