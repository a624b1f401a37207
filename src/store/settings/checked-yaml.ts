import { type Document, isMap, isNode, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from '../../common/errors.js';
import { keysOf, parseAsMeant } from './as-meant.js';

const MAX_CHARACTERS = 1_000_000;

export interface YamlMistake {
  /** The keys and list positions that lead to it. */
  path: PropertyKey[];
  cause: string;
}

/**
 * Parses a YAML file that a person wrote. Every mistake is reported at once, each with its line and key.
 * `crossCheck` finds those that lie between keys. It is given the raw data, so that it runs when the schema fails too.
 */
export function parseCheckedYaml<Value>(
  text: string,
  schema: z.ZodType<Value>,
  file: string,
  crossCheck: (data: unknown) => YamlMistake[] = () => [],
): Value {
  if (text.length > MAX_CHARACTERS) throw new UsageError(`${file} is over the limit of 1 MB. Shorten it.`);
  if (text.includes('\0')) throw new UsageError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  if (/^\s*```/.test(text)) {
    throw new UsageError(`${file}:1: it is wrapped in a Markdown fence. Take out the lines of backticks.`);
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(plainYaml(text), { lineCounter, prettyErrors: false });
  const mistake = (offset: number, cause: string): string => `${file}:${lineCounter.linePos(offset).line}: ${cause}`;
  const failure = (mistakes: string[]): UsageError =>
    new UsageError(`${mistakes.join('\n')}\nMend the file and retry.`);

  const tab = document.errors.find(({ code }) => code === 'TAB_AS_INDENT');
  if (tab) throw failure([mistake(tab.pos[0], 'it is indented with tabs, and YAML needs spaces')]);
  if (document.errors.length > 0) throw failure(document.errors.map(({ pos, message }) => mistake(pos[0], message)));
  let data: unknown;
  try {
    // A key with nothing after it, such as a section whose lines are all commented out, is unset.
    data = document.toJS({ reviver: (_key, value) => value ?? undefined });
  } catch (error) {
    throw failure([mistake(0, messageOf(error))]);
  }
  const result = parseAsMeant(schema, data ?? {});
  const mistakes = [
    ...(result.error?.issues.flatMap((issue) => mistakesOf(issue, schema)) ?? []),
    ...crossCheck(data ?? {}),
  ];
  if (result.success && mistakes.length === 0) return result.data;
  throw failure(
    mistakes
      .map(({ path, cause }) => ({
        offset: offsetOf(document, path),
        cause: `${path.join('.') || 'top level'}: ${cause}`,
      }))
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, cause }) => mistake(offset, cause)),
  );
}

/** Without a byte-order mark, with LF, and with real spaces where a word processor has put no-break ones. */
export function plainYaml(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00a0-]*(?:\w+:\u00a0)?/gm, (lead) => lead.replaceAll('\u00a0', ' '));
}

function mistakesOf(issue: z.core.$ZodIssue, schema: z.ZodType): YamlMistake[] {
  if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, cause: issue.message }];
  const known = keysOf(schema, issue.path);
  const cure = known.length > 0 ? `the keys here are ${known.join(', ')}` : 'check its spelling';
  return issue.keys.map((key) => ({ path: [...issue.path, key], cause: `unknown key; ${cure}` }));
}

/** Where a key stands, or its nearest parent when the key is missing. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
