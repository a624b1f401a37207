import { addTo } from '../../collections.js';
import { counted, oneLine } from '../../text/cut.js';
import { digest } from '../../text/hash.js';

/** What the person has put under one proposal. */
export interface Marks {
  accept: boolean;
  reject: boolean;
  notes: string[];
}

export interface Section extends Marks {
  id: string;
  title: string;
  /** Each opens with a label of ours and takes one line, so no text in it can pass for a box or a heading. */
  paragraphs: string[];
  diff: string[];
}

/** Digests of the lines that we wrote, by proposal. Any other line is the person's. */
export type OwnLines = Record<string, string[]>;

/** The key of what stands under no proposal. */
export const GENERAL = '';

const NOTES_HEADING = '## Your notes';
const BOX = /^\s*[-*+]?\s*\[\s*([^\]\s]{0,3})\s*\]\s*(accept|reject)\b[\s:,.—–-]*(.*)$/i;
const BOTH_TICKED = '> Both boxes are ticked, so nothing was done. Clear one.';
const INTRO = [
  '# Proposals from skill-harvester',
  '',
  'Put an x in one box of a proposal and save: the next run applies it. Or run `harvest review`.',
  'Whatever you type in this file is kept, and a note under a rejected proposal is taken as your reason.',
];

/** Ticks and notes by proposal. Only the file's own boxes count, never a line of a diff that looks like one. */
export function parseProposalsFile(text: string, own: OwnLines): Map<string, Marks> {
  const written = new Map(Object.entries(own).map(([id, lines]) => [id, new Set(lines)]));
  const notes = new Map<string, string[]>();
  const ticks = new Set<string>();
  let id = GENERAL;
  let fence: string | undefined;
  for (const line of text.split(/\r\n?|\n/).map((raw) => raw.trimEnd())) {
    const heading = /^#+\s+([^\s:]+):/.exec(line)?.[1];
    const isHeading = heading !== undefined && written.has(heading) && !fence;
    if (isHeading) id = heading;
    if (line === NOTES_HEADING) id = GENERAL;
    const isOwn =
      line === NOTES_HEADING || line === BOTH_TICKED || isAmong(line, written.get(id), written.get(GENERAL));
    if (line === fence) fence = undefined;
    else if (isOwn && !fence) fence = /^`{4,}(?=diff$)/.exec(line)?.[0];
    const [, mark, box, remark] = (id !== GENERAL && !fence && BOX.exec(line)) || [];
    if (box && mark) ticks.add(`${id} ${box.toLowerCase()}`);
    if (box ? remark : !isOwn) addTo(notes, id, remark ?? line);
  }
  return new Map(
    [GENERAL, ...written.keys()].map((key) => [
      key,
      { accept: ticks.has(`${key} accept`), reject: ticks.has(`${key} reject`), notes: tidied(notes.get(key) ?? []) },
    ]),
  );
}

export function renderProposalsFile(
  sections: Section[],
  more: number,
  notes: string[],
): { text: string; own: OwnLines } {
  const rest = more > 0 ? ` ${more} more after these; \`harvest review\` shows them all.` : '';
  const count =
    sections.length > 0 ? `${counted(sections.length, 'proposal')} below.${rest}` : 'Nothing waits for you.';
  const own: OwnLines = { [GENERAL]: digestsOf([...INTRO, count]) };
  const blocks = sections.map((section) => {
    const { id, title, paragraphs, diff, accept, reject } = section;
    const longestFence = Math.max(3, ...diff.map((line) => /^ *(`*)/.exec(line)?.[1]?.length ?? 0));
    const fence = '`'.repeat(longestFence + 1);
    const head = [`## ${id}: ${oneLine(title)}`, ...paragraphs.flatMap((text) => ['', oneLine(text)])];
    const tail = [`${fence}diff`, ...diff, fence];
    own[id] = digestsOf([...head, ...tail]);
    const boxes = [`- [${accept ? 'x' : ' '}] accept`, `- [${reject ? 'x' : ' '}] reject`];
    return [head, boxes, accept && reject ? [BOTH_TICKED] : [], section.notes, tail];
  });
  const all = [INTRO, [count], ...blocks.flat(), [NOTES_HEADING], notes].filter((lines) => lines.length > 0);
  return { text: `${all.map((lines) => lines.join('\n')).join('\n\n')}\n`, own };
}

function digestsOf(lines: string[]): string[] {
  return lines.map((line) => digest(line.trimEnd(), 8));
}

function isAmong(line: string, ...sets: (Set<string> | undefined)[]): boolean {
  const key = digest(line, 8);
  return line !== '' && sets.some((set) => set?.has(key));
}

/** Without the blank lines that stood around our own. */
function tidied(lines: string[]): string[] {
  const kept = lines.filter((line, index) => line || lines[index - 1]);
  return kept.at(-1) === '' ? kept.slice(0, -1) : kept;
}
