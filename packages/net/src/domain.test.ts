import { expect, it } from 'vitest';
import { domainOriginsIn } from './domain.ts';

it.each([
  ['<a href="https://Blog.Example.co.uk/a">', ['https://blog.example.co.uk']],
  ['<img src=//img.example.co.uk:8443/a.png>', ['https://img.example.co.uk:8443']],
  ['{"api":"http:\\/\\/staging.example.co.uk\\/"}', ['http://staging.example.co.uk']],
  ['See https://help.example.co.uk. Or https://help.example.co.uk:443', ['https://help.example.co.uk']],
  ['http://example.co.uk https://www.example.co.uk/a', []],
  ['https://notexample.co.uk https://example.co.uk.other.com https://other.co.uk', []],
  ['ftp://files.example.co.uk wss://live.example.co.uk https://.example.co.uk', []],
])('finds in %s the origins %j', (text, origins) => {
  expect(domainOriginsIn(text, new URL('https://www.example.co.uk/'))).toEqual(origins);
});

it('finds none beside a site on a shared domain, or an address', () => {
  expect(domainOriginsIn('https://b.github.io', new URL('https://a.github.io'))).toEqual([]);
  expect(domainOriginsIn('http://10.0.0.1', new URL('http://127.0.0.1'))).toEqual([]);
});
