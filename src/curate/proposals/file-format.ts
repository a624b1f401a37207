import { addTo } from '../../common/collections.js';
import { counted, oneLine } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';

/** What the person has put under one proposal. */
export interface Marks {
  accept: boolean;
  reject: boolean;
  notes: string[];
}

export interface ProposalSection extends Marks {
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

/** Ticks and notes by proposal. */
export function parseProposalsFile(text: string, own: OwnLines): Map<string, Marks> {
  const written = new Map(Object.entries(own).map(([id, lines]) => [id, new Set(lines)]));
  const parts = new Map<string, string[]>();
  let id = GENERAL;
  let isPastProposals = false;
  for (const line of text.split(/\r\n?|\n/).map((raw) => raw.trimEnd())) {
    const heading = /^#+\s+([^\s:]+):/.exec(line)?.[1];
    isPastProposals ||= line === NOTES_HEADING;
    if (isPastProposals) id = GENERAL;
    else if (heading && written.has(heading)) id = heading;
    if (line !== NOTES_HEADING && line !== BOTH_TICKED) addTo(parts, id, line);
  }
  return new Map([...parts].map(([key, lines]) => [key, marksIn(lines, written.get(key), key !== GENERAL)]));
}

/** Only a proposal's own two boxes count: never a line of its diff that looks like one, nor a box further down. */
function marksIn(lines: string[], own: Set<string> | undefined, hasBoxes: boolean): Marks {
  const boxes = new Map<string, boolean>();
  const notes: string[] = [];
  let isAboveDiff = hasBoxes;
  for (const line of lines) {
    isAboveDiff &&= !/^`{3,}diff$/.test(line);
    const [, mark, name = '', remark] = (isAboveDiff && BOX.exec(line)) || [];
    if (name && !boxes.has(name.toLowerCase())) {
      boxes.set(name.toLowerCase(), Boolean(mark));
      if (remark) notes.push(remark);
    } else if (line === '' || !own?.has(digest(line, 8))) notes.push(line);
  }
  return { accept: boxes.get('accept') ?? false, reject: boxes.get('reject') ?? false, notes: tidied(notes) };
}

export function renderProposalsFile(
  sections: ProposalSection[],
  waiting: Pick<ProposalSection, 'id' | 'title'>[],
  notes: string[],
  notices: string[] = [],
): { text: string; own: OwnLines } {
  const more = waiting.length - sections.length;
  const overview = waiting.map(({ id, title }) => `- ${id}: ${oneLine(title)}`);
  const rest = more > 0 ? ` ${more} more after these; \`harvest review\` shows them all.` : '';
  const count =
    sections.length > 0 ? `${counted(sections.length, 'proposal')} below.${rest}` : 'Nothing waits for you.';
  const own: OwnLines = { [GENERAL]: digestsOf([...INTRO, count, ...notices, ...overview]) };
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
  const all = [INTRO, overview, [count, ...notices], ...blocks.flat(), [NOTES_HEADING], notes].filter(
    (lines) => lines.length > 0,
  );
  return { text: `${all.map((lines) => lines.join('\n')).join('\n\n')}\n`, own };
}

function digestsOf(lines: string[]): string[] {
  return lines.map((line) => digest(line.trimEnd(), 8));
}

/** Without the blank lines that stood around our own. */
function tidied(lines: string[]): string[] {
  const kept = lines.filter((line, index) => line || lines[index - 1]);
  return kept.at(-1) === '' ? kept.slice(0, -1) : kept;
}
