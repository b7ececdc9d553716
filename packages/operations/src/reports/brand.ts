import * as store from '@robotswatch/db';
import { imageSize } from 'image-size';
import { z } from 'zod';
import { fileContent, label } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { operation } from '../operation.ts';
import { invalid } from '../refusal.ts';

/** Every mail program shows these, and none of them can hold a script, as SVG can. */
const TYPES: Record<string, string> = { png: 'image/png', jpg: 'image/jpeg', gif: 'image/gif' };
/** A small file can unpack into an image too large for a phone to hold. */
const LONGEST_SIDE = 4000;
/** Room for what a form sends around its file. */
const FORM_BYTES = 4096;

export const brand = z.object({
  name: z.string().nullable(),
  logo: z.string().nullable().describe('As a `data:` URL.'),
});

export type ShownBrand = z.output<typeof brand>;

export async function readBrand(db: store.Db, workspaceId: string): Promise<ShownBrand> {
  const { name, logo, logoInfo } = await store.readBrand(db, workspaceId);
  return { name, logo: logo && `data:${logoInfo!.type};base64,${Buffer.from(logo).toString('base64')}` };
}

function measure(file: Buffer): ReturnType<typeof imageSize> {
  try {
    return imageSize(file);
  } catch {
    throw invalid('file', 'This file is not an image, or is damaged. A logo must be a PNG, JPEG or GIF.');
  }
}

function logoInfoOf(file: Buffer): store.Brand['logoInfo'] {
  if (file.length === 0) throw invalid('file', 'No file was chosen, or it is empty.');
  if (file.length > LIMITS.logoBytes) throw invalid('file', LIMITS.logoTooLarge);
  const { type = '', width, height } = measure(file);
  if (!TYPES[type])
    throw invalid(
      'file',
      `This image is ${type.toUpperCase()}, which not every mail program shows. Save it as PNG, JPEG or GIF.`,
    );
  if (Math.min(width, height) < 1 || Math.max(width, height) > LONGEST_SIDE)
    throw invalid(
      'file',
      `This image is ${width} by ${height} pixels. Each side must have from 1 to ${LONGEST_SIDE}.`,
    );
  return { type: TYPES[type], width, height };
}

export const getBrand = operation({
  summary: "Get the agency's name and logo, which reports bear",
  role: 'viewer',
  scoped: true,
  input: z.object({}),
  output: brand,
  handle: ({ db, scope }) => readBrand(db, store.workspaceOf(scope)),
});

export const setBrandName = operation({
  summary: "Set the agency's name on reports",
  role: 'owner',
  input: z.object({ name: label.nullable().optional().describe('Null removes it.') }),
  output: brand,
  async handle({ db, workspaceId }, input) {
    await store.updateBrand(db, workspaceId, input);
    return readBrand(db, workspaceId);
  },
});

export const setLogo = operation({
  summary: "Set the agency's logo on reports",
  role: 'owner',
  bodyLimit: { bytes: LIMITS.logoBytes + FORM_BYTES, message: LIMITS.logoTooLarge },
  input: z.object({ file: fileContent(`A PNG, JPEG or GIF of at most ${LIMITS.logoBytes} bytes.`) }),
  output: null,
  handle: ({ db, workspaceId }, { file }) =>
    store.updateBrand(db, workspaceId, { logo: file, logoInfo: logoInfoOf(file) }),
});

export const removeLogo = operation({
  summary: "Remove the agency's logo from reports",
  role: 'owner',
  input: z.object({}),
  output: null,
  handle: ({ db, workspaceId }) => store.updateBrand(db, workspaceId, { logo: null, logoInfo: null }),
});
