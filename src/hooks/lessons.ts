import { tally, uniqueBy } from '../common/collections.js';
import { carriersIn } from '../evaluate/outcomes/carried.js';
import { prescribedIn } from '../evaluate/outcomes/commands.js';
import { firstHits } from '../evaluate/outcomes/repeats.js';
import type { Candidate, Pattern } from '../learn/mine/types.js';
import type { LibrarySkill } from '../library/library.js';
import { parseSkillFile } from '../library/skill-file.js';
import { candidateById } from '../store/candidates.js';
import type { Context } from '../store/context.js';
import { listConversations } from '../store/conversations.js';
import { brokenCommands } from '../store/deliveries.js';
import { Memory } from '../write/memory.js';
import { type Line, lineFor, linesIn } from './lines.js';

/** A line of a published skill that a hook may give. */
export interface Lesson {
  skill: LibrarySkill;
  text: string;
  /** Absent for a line that no one candidate accounts for. */
  source?: {
    /** As it was when the line was written, and as it was last counted. */
    then: Candidate;
    now: Pattern;
    /** Of the conversations in its project, those that it came up in. */
    share: number;
  };
}

/** It cannot be understood away from its skill. */
const POINTS_ELSEWHERE = /\b(?:procedure|steps?|is|are|as|see) (?:above|below)\b|\bstep \d/i;

const FAILS = /\b(?:fails?|refuses|error)\b|^On `/i;

/** The most valuable first. */
export function lessonsIn(context: Context, skills: LibrarySkill[]): Lesson[] {
  const { db, paths } = context;
  // One that the person has hidden from the model is not given to it another way.
  const offered = skills.filter(({ hidden, record }) => record?.written && (!hidden || record.hiddenForRoom));
  if (offered.length === 0) return [];
  const conversations = listConversations(db, context.asOf);
  const inProject = new Map(tally(conversations.map(({ project }) => project)));
  const broken = brokenCommands(db, paths.library);
  const lessons = carriersIn(offered, new Memory(context)).flatMap(({ skill, carried }): Lesson[] => {
    const written = linesIn(parseSkillFile(skill.record?.written ?? '').body).filter(
      ({ text }) => !POINTS_ELSEWHERE.test(text),
    );
    const sourced = carried.flatMap(({ then }) => {
      const line = lineFor(then, linesAbout(then, skill, written));
      const now = candidateById<Pattern & { id: string }>(db, then.id) ?? then;
      const share = firstHits(now).length / (inProject.get(skill.project ?? '') ?? conversations.length);
      return line ? { skill, text: line.text, source: { then, now, share } } : [];
    });
    const isLoose = (line: Line): boolean => !carried.some(({ then }) => lineFor(then, [line]));
    const loose = skill.record?.kind === 'lessons' ? written.filter(isLoose) : [];
    // What the person has typed into the file has passed no gate, and what they have taken out is not wanted.
    const standing = new Set(linesIn(skill.body).map(({ text }) => text));
    const failing = broken[skill.name] ?? [];
    const hasBroken = (text: string): boolean =>
      failing.length > 0 && prescribedIn(text).some((command) => failing.includes(command.text));
    return [...sourced, ...uniqueBy(loose, ({ text }) => text).map(({ text }) => ({ skill, text }))].filter(
      ({ text }) => standing.has(text) && !hasBroken(text),
    );
  });
  return lessons.sort((a, b) => worthOf(b) - worthOf(a));
}

/** A job's step, such as "Run `git commit`", may cure its pitfall, but given alone it would be an order. */
function linesAbout({ failure, wantedName }: Candidate, skill: LibrarySkill, lines: Line[]): Line[] {
  if (wantedName === skill.name) return [];
  if (!failure || skill.record?.kind === 'lessons') return lines;
  return lines.filter(({ section, text }) => section.startsWith('pitfall') || FAILS.test(text));
}

/** What the hooks' notes call it. */
export function lessonId({ source }: Lesson): string {
  return source?.then.id ?? '-';
}

/** A lesson that works stops being counted, and must not lose its place for that. */
function worthOf({ source }: Lesson): number {
  return source ? Math.max(source.then.worth, source.now.worth) : 0;
}
