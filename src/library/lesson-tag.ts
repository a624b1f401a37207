import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../common/errors.js';
import { type LessonLine, type Trigger, toldText } from '../common/lesson.js';
import { oneLine } from '../common/text/cut.js';
import { makeInert } from './load-time.js';

// A tag is a comment on a lesson's line: `<!-- lesson c1a2b3c4 {before: ["make test"], stops: true} -->`. Being on the
// line, it goes wherever the line does: through edits, merges, undo, a sync and an export.

export type Tag = Omit<LessonLine, 'text'>;

const TAG = /<!--\s*lesson(?=[\s{])\s*(?:([\w-]+?)(?=[\s{]|-->))?(.*?)-->/i;
const texts = z
  .union([z.coerce.string().array(), z.string().transform((one) => [one])])
  .pipe(z.string().trim().min(1).array().min(1))
  .optional();
const fieldsSchema = z.strictObject({
  before: texts,
  unless: texts,
  editing: texts,
  'needs-command': z.string().optional(),
  'needs-file': z.string().optional(),
  asked: texts,
  start: z.boolean().optional(),
  'on-error': texts,
  stops: z.boolean().optional(),
  by: z.literal('person').optional(),
});
type Fields = z.infer<typeof fieldsSchema>;

/** A list item's text with its tag, with nothing in either that Claude Code acts on while loading. */
export function taggedText({ text, ...tag }: LessonLine): string {
  // What opens a heading, a list, a quote or a fence would make it something other than one item.
  const plain = oneLine(text)
    .replace(/^(?:(?:[-*+]|#+|\d+[.)]) +|> *)+/, '')
    .replace(/^(?:```+|~~~+)(.*?)(?:```+|~~~+|$)/, '`$1`');
  return `${makeInert(plain.replaceAll('<!--', '<! --'))} ${renderTag(tag)}`;
}

export function renderTag({ id, author, trigger, errors, stops, atStart }: Tag): string {
  const fields: Fields = {
    ...(trigger.kind === 'command' && { before: trigger.patterns, unless: trigger.unless }),
    ...(trigger.kind === 'edit' && {
      editing: trigger.globs,
      'needs-command': trigger.needs?.command,
      'needs-file': trigger.needs?.file,
    }),
    ...(trigger.kind === 'prompt' && { asked: trigger.phrases }),
    ...((trigger.kind === 'start' || atStart) && { start: true }),
    'on-error': errors,
    stops: stops || undefined,
    by: author === 'person' ? author : undefined,
  };
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && String(value) !== '')
    .map(([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.map(quoted).join(', ')}]` : quoted(value)}`);
  return `<!-- lesson ${id} {${pairs.join(', ')}} -->`;
}

/**
 * Splits a list item into what the agent is told and its tag. A tag with a mistake gives its id and the `problem`.
 * The id is empty in a tag that the person wrote without one.
 */
export function parseTagged(item: string): { text: string; id?: string; tag?: Tag; problem?: string } {
  const found = TAG.exec(item);
  const text = toldText(item.replace(TAG, ' '));
  if (!found)
    return /<!--\s*lesson\b/i.test(item) ? { text, problem: 'its tag needs a trigger and a closing -->' } : { text };
  const [, id = '', source = ''] = found;
  try {
    // Some editors curl the quotes that a person types.
    const straight = source.replace(
      /(?<=[:,[] *)[“„]([^"“”]*)[”“](?= *(?:[,\]}]|$))|"(?:\\.|[^"\\])*"/g,
      (all, inner) => (inner === undefined ? all : JSON.stringify(inner)),
    );
    const value = parse(straight, { logLevel: 'error', version: '1.1' }) ?? {};
    if (typeof value !== 'object' || Array.isArray(value)) throw new Error('write it like {before: "make test"}');
    const written = Object.entries(value);
    const fields = fieldsSchema.parse(Object.fromEntries(written.map(([key, value]) => [key.toLowerCase(), value])));
    const [errors, stops] = [fields['on-error'] ?? [], fields.stops ?? false];
    const atStart = fields.before && fields.start && { atStart: true };
    return {
      text,
      id,
      tag: { id, author: fields.by ?? 'harvested', trigger: triggerOf(fields), errors, stops, ...atStart },
    };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error).split('\n')[0];
    return { text, id, problem: `its tag cannot be read (${oneLine(cause ?? '').replace(/^✖ |:$/g, '')})` };
  }
}

/** What gates, comparisons and models see of a skill. */
export function withoutTags(text: string): string {
  return text.replace(new RegExp(` ?${TAG.source}`, 'gi'), '');
}

function triggerOf(fields: Fields): Trigger {
  const { before, unless, editing, asked, start } = fields;
  if ([before ?? start, editing, asked].filter(Boolean).length > 1) {
    throw new Error('of before, editing, asked and start, only before and start may stand together');
  }
  const needs = { command: fields['needs-command'], file: fields['needs-file'] };
  if (before) return { kind: 'command', patterns: before, ...(unless && { unless }) };
  if (editing) return { kind: 'edit', globs: editing, ...((needs.command ?? needs.file) && { needs }) };
  if (asked) return { kind: 'prompt', phrases: asked };
  return { kind: fields['on-error'] && !start ? 'output' : 'start' };
}

/** JSON is YAML. Escapes keep the text from closing the comment, and from being acted on while the skill loads. */
function quoted(value: unknown): string {
  return JSON.stringify(value).replace(
    /(?<=--)>|<(?=!)|!(?=`)|(?<=```|~~~)!|(?<=[\s。、？！])@|\$(?=[\dA{])/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
}
