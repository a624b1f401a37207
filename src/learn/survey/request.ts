import { z } from 'zod';
import { compareText, groupBy } from '../../common/collections.js';
import { promptFile } from '../../common/text/prompt-file.js';
import { asData } from '../../model/data.js';
import { outgoing } from '../../model/outgoing.js';
import type { ModelRequest } from '../../model/types.js';
import { type Backlog, type Entry, spreadOf } from './backlog.js';
import { type Known, likeliestFirst } from './known.js';

const answerSchema = z.object({
  patterns: z.array(
    z.object({
      known: z.string().optional(),
      kind: z.enum(['correction', 'request', 'workflow', 'pitfall']),
      name: z.string(),
      sightings: z.array(
        z.object({ episode: z.string(), quote: z.string().optional(), steps: z.array(z.number()).optional() }),
      ),
    }),
  ),
});

export type Answer = z.infer<typeof answerSchema>;

/** One request, and what its labels stand for. */
export interface Batch {
  request: ModelRequest<Answer>;
  episodes: Map<string, Entry>;
  known: Map<string, Known>;
  /** The episodes that were due; the others are reminders. */
  due: Entry[];
}

const MAX_BYTES = 40_000;
const KNOWN_SHARE = 0.2;
const REMINDER_SHARE = 0.12;
const REMINDERS_EACH = 2;
/** A word or step that more conversations have than this says little about two of them. */
const RARE = 8;
const LABEL_BYTES = 8;

/** The best of the backlog that fits in `allowance` bytes, if any does. */
export function batchOf(
  { due, earlier }: Backlog,
  known: Known[],
  allowance: number,
  scrub: (text: string) => string,
): Batch | undefined {
  const limit = Math.min(MAX_BYTES, allowance);
  const sizeOf = ({ request }: Batch): number => outgoing(request).bytes;
  const room = limit - sizeOf(assemble([], [], [], scrub));
  const first = fitting(due, room, entryBytes);
  // A request that failed is halved, so that in the end only what makes it fail is set aside.
  const tries = first[0]?.visit?.tries ?? 0;
  const wanted = first.slice(0, Math.ceil(first.length / 2 ** Math.min(tries, 2)));
  const shown = fitting(likeliestFirst(known, wanted), KNOWN_SHARE * room, (each) => bytesOf(knownLine(each)));
  const reminders = tries > 0 ? [] : fitting(remindersFor(wanted, earlier), REMINDER_SHARE * room, entryBytes);
  for (let count = wanted.length; count > 0; ) {
    const batch = assemble(wanted.slice(0, count), reminders, shown, scrub);
    const excess = sizeOf(batch) - limit;
    if (excess <= 0) return batch;
    count -= Math.max(1, fitting(wanted.slice(0, count).reverse(), excess, entryBytes).length);
  }
  return undefined;
}

/** A first sighting that the model did not think worth naming is shown again beside a new episode that is like it. */
function remindersFor(due: Entry[], earlier: Entry[]): Entry[] {
  const spread = spreadOf([...due, ...earlier]);
  const holders = groupBy(
    earlier.flatMap((entry) => entry.marks.map((mark) => ({ mark, entry }))),
    ({ mark }) => mark,
  );
  const matches = due.flatMap(({ marks, work }) => {
    const shared = marks.flatMap((mark) => ((spread.get(mark) ?? 0) <= RARE && holders.get(mark)) || []);
    return [...groupBy(shared, ({ entry }) => entry)]
      .filter(([entry]) => entry.work.episode.conversation !== work.episode.conversation)
      .map(([entry, common]) => ({ entry, likeness: common.length / Math.sqrt(marks.length * entry.marks.length) }))
      .filter(({ likeness }) => likeness >= 0.2)
      .sort((a, b) => b.likeness - a.likeness)
      .slice(0, REMINDERS_EACH);
  });
  const miscited = earlier.filter(({ visit }) => visit?.state === 'miscited' && visit.tries === 1);
  return [...new Set([...miscited, ...matches.sort((a, b) => b.likeness - a.likeness).map(({ entry }) => entry)])];
}

function assemble(due: Entry[], reminders: Entry[], shown: Known[], scrub: (text: string) => string): Batch {
  const episodes = new Map<string, Entry>();
  const known = new Map<string, Known>();
  const open = shown
    .filter(({ isSettled }) => !isSettled)
    .map((each) => `${label(known, 'k', each)} ${knownLine(each)}`);
  const settled = shown.filter(({ isSettled }) => isSettled).map(({ name }) => `- ${name}`);
  const inOrder = [...due, ...reminders].sort(
    ({ work: { episode: a } }, { work: { episode: b } }) => compareText(a.project, b.project) || a.at - b.at,
  );
  const projects = [...groupBy(inOrder, ({ work }) => work.episode.project)].map(([project, own]) => {
    const conversations = [...groupBy(own, ({ work }) => work.episode.conversation).values()].map((entries) =>
      entries.map((entry) => `${label(episodes, 'e', entry)} ${entry.text}`).join('\n'),
    );
    return section(`Episodes in ${JSON.stringify(scrub(project) || 'unknown')}`, [conversations.join('\n--\n')]);
  });
  const text = [scrub(section('Known patterns', open)), scrub(section('Settled', settled)), ...projects];
  const prompt = asData('evidence', text.filter(Boolean).join('\n\n'));
  const request = { purpose: 'survey', system: promptFile('survey'), prompt, schema: answerSchema };
  return { request, episodes, known, due };
}

function knownLine({ kind, project, seen, name, example }: Known): string {
  const said = example ? `, such as ${JSON.stringify(example)}` : '';
  return `${kind}, ${project ?? 'any project'}, seen ${seen}: ${name}${said}`;
}

function label<Item>(labels: Map<string, Item>, letter: string, item: Item): string {
  const name = `${letter}${labels.size + 1}`;
  labels.set(name, item);
  return name;
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? [`# ${heading}`, ...lines].join('\n') : '';
}

/** As many of the first items as fit. */
function fitting<Item>(items: Item[], room: number, sizeOf: (item: Item) => number): Item[] {
  let used = 0;
  const end = items.findIndex((item) => {
    used += sizeOf(item);
    return used > room;
  });
  return end < 0 ? items : items.slice(0, end);
}

function entryBytes({ text }: Entry): number {
  return bytesOf(text);
}

function bytesOf(line: string): number {
  return Buffer.byteLength(line) + LABEL_BYTES;
}
