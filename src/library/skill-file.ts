import matter from 'gray-matter';
import { isMap, isScalar, parse, parseDocument, stringify, type YAMLMap } from 'yaml';
import { messageOf } from '../common/errors.js';
import { normaliseRemote } from '../common/git.js';
import { markedLines } from '../common/markdown.js';
import { oneLine } from '../common/text/cut.js';

/** How a skill names its project on any machine: `metadata.project` and `metadata.remote`. */
export interface ProjectKey {
  project: string;
  remote?: string;
}

/** What a SKILL.md, or the Markdown file of a slash command, says. */
export interface SkillFile {
  frontmatter: Record<string, unknown>;
  /** With LF line ends. */
  body: string;
  /** On one line; empty when there is none. */
  description: string;
  /** In lower case, as is `status`. */
  author?: string;
  status?: string;
  /** `lessons`: every list item in it is a lesson. */
  kind?: string;
  created?: number;
  key?: ProjectKey;
  pinned: boolean;
  /** `disable-model-invocation`: the model is not shown it, and only typing its name loads it. */
  hidden: boolean;
  /** Why the frontmatter could not be read. It is then empty, and the description is a best guess. */
  problem?: string;
}

export const HIDING_KEY = 'disable-model-invocation';

const MAX_FRONTMATTER_CHARACTERS = 20_000;
const OPENING = /^\s*---[ \t]*\r?\n/;
const CLOSING = /^---[ \t]*\r?$/m;
const KEY_LINES = /^[ \t]+(?:project|remote):.*\r?\n/gim;
const CONFLICT = /^<{7} .*\r?\n([\s\S]*?)(?:^\|{7}.*\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7} .*(?:\r?\n|$)/gm;

// gray-matter would run a `---js` block, and its cache, which any options turn off, hides broken YAML.
const MATTER_OPTIONS = {
  engines: {
    yaml: {
      parse: (text: string): object => parse(text, { logLevel: 'error' }),
      stringify: (data: object): string => stringify(data, { lineWidth: 0, version: '1.1' }),
    },
    javascript: refuseLanguage,
    json: refuseLanguage,
  },
};

/** Never throws: what is wrong is in `problem`. */
export function parseSkillFile(source: string): SkillFile {
  const text = source.replaceAll('\r\n', '\n');
  const span = frontmatterSpan(text);
  if (conflictSides(text)) return unreadable('it holds conflict markers from git', text, text);
  if (typeof span === 'string') return unreadable(span, '', text.trimStart());
  const head = text.slice(span.start, span.end);
  const body = text.slice(span.end).replace(/^---[ \t]*\n*/, '');
  let frontmatter: unknown;
  try {
    frontmatter = matter(`---\n${head}---\n`, MATTER_OPTIONS).data;
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]?.replace(/:$/, '');
    return unreadable(`its frontmatter is not valid YAML (${cause})`, head, body);
  }
  if (!isRecord(frontmatter)) return unreadable('its frontmatter is not a list of keys and values', head, body);
  const own = (key: string): string | undefined => wordAt(frontmatter.metadata, key) ?? wordAt(frontmatter, key);
  return {
    frontmatter,
    body,
    description: oneLine(String(frontmatter.description ?? '')),
    author: own('author'),
    status: own('status'),
    kind: own('kind'),
    created: parseDay(own('created')),
    key: keyIn((key) => textAt(frontmatter.metadata, key)),
    pinned: isYes(own('pinned')) || own('status') === 'pinned',
    hidden: isYes(wordAt(frontmatter, HIDING_KEY)),
  };
}

export function renderSkillFile(frontmatter: Record<string, unknown>, body: string): string {
  return matter.stringify({ content: `\n${body.trim()}\n` }, frontmatter, MATTER_OPTIONS);
}

/**
 * Sets one value, or removes it, and leaves every other byte: comments, key order, quotes and line ends.
 * The key is looked for under `metadata` and then at the top level; a new one goes to the top level.
 * `text` must have readable frontmatter.
 */
export function withValue(text: string, key: string, value: string | boolean | undefined): string {
  const span = frontmatterSpan(text);
  if (typeof span === 'string') throw new Error(`Cannot set ${key}: ${span}`);
  const head = text.slice(span.start, span.end);
  const splice = (from: number, to: number, piece: string): string =>
    text.slice(0, span.start + from) + piece + text.slice(span.start + to);
  const top = parseDocument(head).contents;
  const pair = isMap(top) ? (pairAt(top.get('metadata', true), key) ?? pairAt(top, key)) : undefined;
  const written = stringify(value ?? '', { lineWidth: 0 }).trimEnd();
  if (!pair) {
    const lineEnd = text.slice(0, span.start).endsWith('\r\n') ? '\r\n' : '\n';
    return value === undefined ? text : splice(head.length, head.length, `${key}: ${written}${lineEnd}`);
  }
  const [from, to] = pair.value;
  if (value === undefined) return splice(head.lastIndexOf('\n', pair.key) + 1, head.indexOf('\n', to) + 1, '');
  const old = head.slice(from, to);
  const quote = /^['"]/.test(old) && /^[\w-]+$/.test(written) ? old[0] : '';
  // An empty value lacks the space before it, and a block of text takes its line end along.
  const lead = head[from - 1] === ':' ? ' ' : '';
  const tail = head[to] === '#' ? ' ' : old.slice(old.trimEnd().length);
  return splice(from, to, `${lead}${quote}${written}${quote}${tail}`);
}

/** Names the project under `metadata`, at its end. With no `key`, takes it out. */
export function withKey(text: string, key: ProjectKey | undefined): string {
  const span = frontmatterSpan(text);
  if (typeof span === 'string') return text;
  const head = text.slice(span.start, span.end).replace(/^metadata:.*\r?\n(?:[ \t].*\r?\n)+/m, (block) => {
    const [, indent, end] = /\n([ \t]+).*(\r?\n)/.exec(block) ?? [];
    const lines = key ? stringify(key, { lineWidth: 0, version: '1.1' }).trimEnd().split('\n') : [];
    return block.replace(KEY_LINES, '') + lines.map((line) => `${indent}${line}${end}`).join('');
  });
  return text.slice(0, span.start) + head + text.slice(span.end);
}

/** The two versions that git has left in one file. Markers that open in a code fence are a skill's example. */
export function conflictSides(text: string): [string, string] | undefined {
  const at = text.search(/^<{7} /m);
  if (at < 0 || markedLines(text.slice(0, at + 1)).at(-1)?.fence) return undefined;
  const ours = text.replace(CONFLICT, '$1');
  return ours === text ? undefined : [ours, text.replace(CONFLICT, '$2')];
}

/** Replaces what follows the frontmatter, in the line ends that the file has. */
export function withBody(text: string, body: string): string {
  const span = frontmatterSpan(text);
  if (typeof span === 'string') throw new Error(`Cannot set the body: ${span}`);
  const head = text.slice(0, span.end);
  return head + `---\n\n${body.trim()}\n`.replace(/\r?\n/g, head.endsWith('\r\n') ? '\r\n' : '\n');
}

/** Where the YAML lies between its two `---` lines, or what is wrong. */
function frontmatterSpan(text: string): { start: number; end: number } | string {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) {
    if (text.startsWith('---\r')) return 'its lines end in CR alone, not in LF or CRLF';
    return text.includes('\0') ? 'it is not UTF-8 text' : 'it does not begin with frontmatter between two --- lines';
  }
  const length = text.slice(start).search(CLOSING);
  if (length < 0) return 'its frontmatter has no closing --- line';
  if (length > MAX_FRONTMATTER_CHARACTERS) return 'its frontmatter is over the limit of 20,000 characters';
  return { start, end: start + length };
}

/** Claude Code still loads such a file, so what it is about still matters. */
function unreadable(problem: string, head: string, body: string): SkillFile {
  const description = oneLine(/^description:(.*)$/m.exec(head)?.[1] ?? '');
  const key = keyIn((name) => new RegExp(`^[ \\t]+${name}: *["']?(.*?)["']? *$`, 'im').exec(head)?.[1]);
  return { frontmatter: {}, body, description, key, pinned: false, hidden: false, problem };
}

function keyIn(read: (name: string) => string | undefined): ProjectKey | undefined {
  const [project, remote] = [read('project'), read('remote')];
  if (!project) return undefined;
  return remote ? { project, remote: normaliseRemote(remote) ?? remote } : { project };
}

function pairAt(map: unknown, key: string): { key: number; value: [number, number] } | undefined {
  if (!isMap(map)) return undefined;
  for (const pair of (map as YAMLMap.Parsed).items) {
    if (!isScalar(pair.key) || String(pair.key.value).toLowerCase() !== key || !pair.value) continue;
    return { key: pair.key.range[0], value: [pair.value.range[0], pair.value.range[1]] };
  }
  return undefined;
}

function wordAt(map: unknown, key: string): string | undefined {
  return textAt(map, key)?.toLowerCase();
}

function textAt(map: unknown, key: string): string | undefined {
  if (!isRecord(map)) return undefined;
  const value = Object.entries(map).find(([name]) => name.toLowerCase() === key)?.[1];
  return value === undefined || value === null ? undefined : String(value).trim();
}

/** Year first, or with the month in words. `01/02/2026` could be either of two days, and is none. */
export function parseDay(text = ''): number | undefined {
  const digits = /^(\d{4})(?:[-/.年](\d\d?)[-/.月](\d\d?)|(\d\d)(\d\d)$)/.exec(text);
  if (digits) {
    const month = Number(digits[2] ?? digits[4]) - 1;
    const at = Date.UTC(Number(digits[1]), month, Number(digits[3] ?? digits[5]));
    // `2026-13-01` and `2026-02-30` roll over into another month.
    return new Date(at).getUTCMonth() === month ? at : undefined;
  }
  const at = /[a-z]{3}/.test(text) && /\d{4}/.test(text) ? Date.parse(`${text} UTC`) : Number.NaN;
  return Number.isNaN(at) ? undefined : at;
}

function isYes(word: string | undefined): boolean {
  return word === 'true' || word === 'yes';
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuseLanguage(): never {
  throw new Error('Frontmatter must be YAML');
}
