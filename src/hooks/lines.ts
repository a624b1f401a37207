import MarkdownIt from 'markdown-it';
import { sum, unique } from '../common/collections.js';
import { termsOf } from '../common/similarity/terms.js';
import { oneLine } from '../common/text/cut.js';
import type { Candidate } from '../learn/mine/types.js';

/** One list item of a skill, on one line. */
export interface Line {
  text: string;
  /** The heading above it, in lower case. */
  section: string;
}

/** One strong sign, such as the cure or the error, and a little more. */
const ENOUGH = 2.2;
const PLACEHOLDER = /\s*"?<[^>]*>.*/;

const markdown = new MarkdownIt();

/** The items that advise. How to verify is no advice. */
export function linesIn(body: string): Line[] {
  const lines: Line[] = [];
  let section = '';
  let parts: string[] = [];
  const tokens = markdown.parse(body, {});
  for (const [index, { type, level, content }] of tokens.entries()) {
    if (type === 'list_item_open' && level === 1) parts = [];
    else if (type === 'list_item_close' && level === 1) lines.push({ text: oneLine(parts.join(' ')), section });
    else if (type === 'fence') parts.push(`\`${content.trim().replaceAll('\n', '`, `')}\``);
    else if (type === 'inline' && tokens[index - 1]?.type === 'heading_open') section = content.toLowerCase();
    else if (type === 'inline') parts.push(content);
  }
  return lines.filter(({ text, section }) => text !== '' && !section.startsWith('verif'));
}

/** The line that says what to do about a candidate. A model may have worded it, so it is known by what it names. */
export function lineFor(candidate: Candidate, lines: Line[]): Line | undefined {
  const scored = lines.map((line) => ({ line, score: likeness(candidate, line.text) }));
  return scored.filter(({ score }) => score >= ENOUGH).sort((a, b) => b.score - a.score)[0]?.line;
}

function likeness({ failure, commands, files, lesson, title, phrases }: Candidate, text: string): number {
  const terms = new Set(termsOf(text));
  const said = (words: string | undefined): number => share(unique(termsOf(words ?? '')), (term) => terms.has(term));
  const named = (names: string[]): number => share(names, (name) => text.includes(name.replace(PLACEHOLDER, '')));
  const cures = failure?.cure?.commands ?? commands;
  return sum([
    said(failure?.needle) >= 0.6 ? 2 : 0,
    failure?.command ? named([failure.command]) / 2 : 0,
    2 * named(cures.map((command) => command.replace(/^cd \S+ && /, ''))),
    2 * named(files.map((file) => file.replace(/\*.*/, ''))),
    // With nothing to name, as in many a correction, its words are all there is.
    (failure || cures.length + files.length > 0 ? 2 : 4.5) * Math.max(...[lesson ?? title, ...phrases].map(said)),
  ]);
}

function share<Item>(items: Item[], test: (item: Item) => boolean): number {
  return items.filter(test).length / Math.max(1, items.length);
}
