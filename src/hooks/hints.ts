import { basename } from 'node:path';
import { unique } from '../common/collections.js';
import { parseShell } from '../common/shell/parse.js';
import { isLookingProgram } from '../common/shell/programs.js';
import { cut } from '../common/text/cut.js';
import { firstHits, isCuredAtOnce } from '../evaluate/outcomes/repeats.js';
import type { Failure } from '../learn/mine/types.js';
import type { Delivery } from '../store/deliveries.js';
import type { Lesson } from './lessons.js';

/** What to say on which error. */
export interface Hint {
  lesson: Lesson;
  text: string;
  tool: Failure['tool'];
  needle: string;
  /** What must have run for the words to be an error in a call that passed. */
  program: string;
}

/** Fewer characters turn up in output by chance. */
const MIN_NEEDLE = 12;
const MAX_FIX = 400;
/** With the next step curing it more often than this, a hint is noise. */
const MOSTLY_AT_ONCE = 0.75;

export function hintsFrom(lessons: Lesson[], deliveries: Delivery[]): Hint[] {
  const hinted = new Set(
    deliveries.flatMap(({ via, lesson, conversation }) => (via === 'output' ? `${lesson} ${conversation}` : [])),
  );
  return lessons.flatMap((lesson) => {
    const { skill, source } = lesson;
    const failure = source?.then.failure;
    if (!failure || lesson.text.length > MAX_FIX) return [];
    // A hint that works makes recovery quick, which is no reason to stop giving it.
    const unaided = firstHits(source.now).filter(
      ({ conversation }) => !hinted.has(`${source.then.id} ${conversation}`),
    );
    if (unaided.filter(isCuredAtOnce).length > MOSTLY_AT_ONCE * unaided.length) return [];
    const later = source.now.failure;
    const hasSameCure = later?.cure?.commands.join() === failure.cure?.commands.join();
    const text = `This error is known from earlier conversations (skill ${cut(skill.name, 64)}).\n${lesson.text}`;
    return unique([failure.needle, (hasSameCure && later?.needle) || failure.needle])
      .filter((needle) => needle.length >= MIN_NEEDLE)
      .map((needle) => ({ lesson, text, tool: failure.tool, needle, program: programOf(failure) }));
  });
}

/** `cat` and `git` also show other programs' errors, so they are known by their next word too. */
function programOf({ command = '' }: Failure): string {
  const { invocations } = parseShell(command.replace(/<[^>]*>/g, 'x'));
  const [path = '', next] = invocations.find(({ words }) => words[0] !== 'cd')?.words ?? [];
  const program = basename(path);
  return next && (isLookingProgram(program) || /^(?:git|gh)$/.test(program)) ? `${program} ${next}` : program;
}
