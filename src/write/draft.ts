import type { Lesson } from '../common/lesson.js';
import type { SkillContent } from '../store/proposals.js';
import type { Wait } from '../store/skills.js';
import type { GateResult, VerdictOutcome, WriterName } from '../store/verdicts.js';

/** A small lesson, or a job with its skill, on its way through the gates. */
export interface Draft {
  lesson: Lesson;
  writer: WriterName;
  /** For a job. Its body has the tags of the lessons that it states. */
  skill?: SkillContent & { name: string; shownAsWrong: string[]; members: Lesson[] };
  /** Each text that was tried, with what the gates said of it. */
  attempts: { text: string; gates: GateResult[] }[];
  /** For the reviewer: the lines of tool output or pasted text that named its commands before they first ran. */
  origins?: string[];
  /** Reasons for which it may be published only on a yes. */
  waits: Wait[];
  refusal?: { outcome: VerdictOutcome; reason: string; skill?: string };
}

export function draftOf(lesson: Lesson, writer: WriterName): Draft {
  return { lesson, writer, attempts: [], waits: [] };
}

/** What the gates found wrong with the latest text. */
export function problemsOf({ attempts }: Draft): string[] {
  return attempts.at(-1)?.gates.flatMap(({ problems }) => problems) ?? [];
}
