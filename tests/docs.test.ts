import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { checkout } from './support/sandbox.js';

const pages = readdirSync(join(checkout, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(checkout, page), 'utf8'), {});

const linksIn = (page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link));

/** As GitHub makes them from the headings. */
const anchorsIn = (page) =>
  tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    );

it.each(['README.md', 'CHANGELOG.md', ...pages])('%s links only to files and headings that exist', (page) => {
  const broken = linksIn(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(checkout, target)) || (anchor && !anchorsIn(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it('links to every page from the README', () => {
  expect(linksIn('README.md')).toEqual(expect.arrayContaining(pages));
});
