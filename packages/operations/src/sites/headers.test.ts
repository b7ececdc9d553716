import { expect, test } from 'vitest';
import { checkInput } from '../operation.ts';
import { mergedHeaders } from './headers.ts';
import { partialEdits } from './merge.ts';
import { settingsInput } from './settings.ts';

const SECRET = 's3cret';

function refusalOf(input, given) {
  try {
    checkInput(input, given);
  } catch ({ message, details }) {
    return JSON.stringify({ message, details });
  }
  return expect.fail('It was taken.');
}

test.each([
  [{ [`Authorization: Bearer ${SECRET}`]: '' }, 'no space or colon'],
  [{ [`X-Pass ${SECRET}`]: 5 }, 'no space or colon'],
  [{ ':authority': SECRET }, 'no space or colon'],
  [{ '': SECRET }, 'needs a name'],
  [{ ['x'.repeat(101)]: SECRET }, 'at most 100 characters'],
  [{ 'X-Pass': `${SECRET}\r\nHost: other` }, 'line break'],
  [{ 'X-Pass': `${SECRET}\n` }, 'line break'],
  [{ 'X-Pass': `${SECRET}\0` }, 'NUL'],
  [{ 'X-Pass': `${SECRET}\x7f` }, 'control character'],
  [{ 'X-Pass': `${SECRET}€` }, 'outside Latin-1'],
  [{ Authorization: `Basic me ${SECRET}` }, 'with a colon'],
  [{ Authorization: `Basic me:${SECRET}\n` }, 'line break'],
  [{ Authorization: `Basic me:${SECRET.repeat(1100)}` }, '8,000 characters'],
  [{ 'X-Pass': ' \t' }, 'is empty'],
  [{ 'X-Pass': [SECRET] }, 'must be text'],
  [{ 'X-Pass': SECRET, 'x-pass': SECRET }, 'given twice'],
  [{ 'X-Pass': SECRET.repeat(1400) }, '8,000 characters'],
  [Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`X-${n}`, SECRET])), 'at most 20 headers'],
  [[`X-Pass: ${SECRET}`], 'as an object'],
  [`X-Pass: ${SECRET}`, 'as an object'],
  ...'Host content-length Connection Transfer-Encoding Accept-Encoding Upgrade Proxy-Authorization Range If-None-Match __proto__'
    .split(' ')
    .map((name) => [{ [name]: SECRET }, `${name} cannot be set`]),
])('bad headers %# are refused with the reason, and without the value', (headers, reason) => {
  for (const refusal of [
    refusalOf(settingsInput, { headers }),
    refusalOf(partialEdits, { mergeHeaders: headers }),
  ]) {
    expect(refusal).toContain(reason);
    expect(refusal).not.toContain(SECRET);
  }
});

test('a value may hold Latin-1 and tabs, and loses the space around it', () => {
  const headers = { 'User-Agent': ' café\tbot ', Cookie: 'a=1; b="2"' };
  expect(checkInput(settingsInput, { headers })).toEqual({
    headers: { ...headers, 'User-Agent': 'café\tbot' },
  });
});

test.each([
  ['Basic me:secret', 'Basic bWU6c2VjcmV0'],
  [' basic  me:a b:€ ', 'Basic bWU6YSBiOuKCrA=='],
  ['Basic bWU6c2VjcmV0', 'Basic bWU6c2VjcmV0'],
  ['Bearer me:secret', 'Bearer me:secret'],
])('an Authorization of %j is sent as %j', (given, sent) => {
  const [headers, expected] = [given, sent].map((authorization) => ({
    authorization,
    'X-Pass': 'Basic a:b',
  }));
  expect(checkInput(settingsInput, { headers })).toEqual({ headers: expected });
  expect(checkInput(partialEdits, { mergeHeaders: headers })).toEqual({ mergeHeaders: expected });
});

test('null removes a header in a merge, and is no value elsewhere', () => {
  const mergeHeaders = { cookie: null, 'x-pass': 'new', Added: 'c' };
  expect(checkInput(partialEdits, { mergeHeaders })).toEqual({ mergeHeaders });
  expect(mergedHeaders({ Kept: 'a', 'X-Pass': 'old', Cookie: 'b' }, mergeHeaders)).toEqual({
    Kept: 'a',
    'x-pass': 'new',
    Added: 'c',
  });
  expect(refusalOf(settingsInput, { headers: mergeHeaders })).toContain('must be text');
});
