import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../common/errors.js';
import { oneLine } from '../../../common/text/cut.js';
import { isoDate } from '../../../common/time.js';
import { parseDay } from '../../../library/skill-file.js';
import type { Entry, Section } from '../../../store/profile.js';
import { parseCheckedYaml, type YamlMistake } from '../../../store/settings/checked-yaml.js';
import { MAX_TEXT } from '../entry.js';
import { SECTION_NAMES, SECTIONS, sectionNamed } from '../sections.js';

/** An entry as it is typed, which needs no date. */
export type TypedEntry = Omit<Entry, 'confirmed'> & { confirmed?: string };

const MAX_ENTRIES = 500;
const NO_TEXT = 'an entry is a line of text, or has the key text. Put a line with ": " in it between quotes';

const words = z
  .union([z.string(), z.number(), z.boolean()], { error: NO_TEXT })
  .transform((value) => oneLine(String(value)));

const day = words.transform((text, context) => {
  const at = parseDay(yearFirst(text.normalize('NFKC').toLowerCase()));
  if (at !== undefined) return isoDate(at);
  context.addIssue(`"${text}" is no date, or could be two. Give the year first, as 2026-03-01`);
  return z.NEVER;
});

const evidenceSchema = z.preprocess(
  (item) => asKeys(item, 'quote'),
  z.object({ at: day, conversation: words, edited: words, rejected: words, quote: words }).partial(),
);

const entrySchema = z.preprocess(
  (item) => asKeys(item, 'text'),
  z.object({
    text: words.refine((text) => text.length <= MAX_TEXT, `it is over ${MAX_TEXT} characters. Shorten it`),
    source: words
      .transform((text) => text.normalize('NFKC').toLowerCase().replace(/\.$/, ''))
      .pipe(z.enum(['hand', 'conversation', 'edit', 'rejection']))
      .default('hand'),
    confirmed: day.optional(),
    evidence: z.preprocess((items) => asList(items).filter(Boolean), z.array(evidenceSchema)),
    project: words.optional(),
    standin: words.optional(),
  }),
);

const fileSchema = z.record(
  z.string(),
  z.preprocess(asList, z.array(entrySchema.optional()).max(MAX_ENTRIES, `it has over ${MAX_ENTRIES} entries`)),
  { error: 'the file must be sections, each with a list of entries under it' },
);

/** Throws a `UsageError` that names each mistake with its line. */
export function entriesIn(bytes: Buffer, path: string): TypedEntry[] {
  if (!isUtf8(bytes)) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const data = parseCheckedYaml(bytes.toString(), fileSchema, path, (raw) => strangers(raw, path));
  return Object.entries(data).flatMap(([key, items]) =>
    items.flatMap((item) => (item?.text ? [typed(sectionNamed(key) as Section, item)] : [])),
  );
}

/** One item of a section, as plain data. Nothing for an empty one. */
export function entryOf(section: Section, item: unknown): TypedEntry | undefined {
  const { data } = entrySchema.safeParse(item);
  return data?.text ? typed(section, data) : undefined;
}

function typed(section: Section, { standin, ...item }: z.infer<typeof entrySchema>): TypedEntry {
  return { section, ...item, ...(standin && { standIn: standin }) };
}

function strangers(data: unknown, path: string): YamlMistake[] {
  const own = SECTION_NAMES.filter((section) => SECTIONS[section].file === basename(path));
  if (typeof data !== 'object' || Array.isArray(data)) return [];
  return Object.keys(data ?? {}).flatMap((key) => {
    const section = sectionNamed(key);
    if (section && own.includes(section)) return [];
    const cause = section ? `it belongs in ${SECTIONS[section].file}` : `unknown section; there are ${own.join(', ')}`;
    return [{ path: [key], cause }];
  });
}

function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? [...value] : value === undefined || value === null ? [] : [value];
}

/** A bare line is the value of `mainKey`, and keys count in any letter case. */
function asKeys(item: unknown, mainKey: string): unknown {
  if (typeof item !== 'object' || item === null) return { [mainKey]: item };
  return Object.fromEntries(Object.entries(item).map(([key, value]) => [key.toLowerCase(), value ?? undefined]));
}

/** `14/10/2026` can be one day only, and dots always put the day first. Any other is left as it is. */
function yearFirst(text: string): string {
  const [, first, mark, second, year] = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/.exec(text) ?? [];
  if (mark === '.' || Number(first) > 12 || (year && Number(first) === Number(second)))
    return `${year}-${second}-${first}`;
  return Number(second) > 12 ? `${year}-${first}-${second}` : text;
}
