export { renderMail } from './email/render-mail.ts';
export type { SendResult } from './result.ts';
export { createSender, type Sender } from './sender.ts';
