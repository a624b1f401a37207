import { isDeepStrictEqual } from 'node:util';
import type { Hold, Lesson } from '../../common/lesson.js';
import { code } from '../../common/markdown.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import { setHold } from '../../store/lessons.js';
import { type BrokenCommand, brokenCommands } from './flags.js';
import { type OutcomeHistory, readHistory } from './history.js';

const CONVERSATIONS_TO_EXPIRE = 2;

/**
 * Takes in the new conversations: counts uses, holds back the lessons whose failure is gone or whose command is broken,
 * and releases those for which that is no longer so. The hooks follow when they are next refreshed.
 */
export function recordOutcomes(context: Context): void {
  const history = readHistory(context);
  const broken = new Map(brokenCommands(history).map((one) => [one.lesson, one]));
  for (const lesson of history.lessons) {
    const due = holdFor(lesson, history, broken.get(lesson));
    // What the person has taught, or put in their own words, is theirs to take away.
    const isPersons = isSetHere(due) && (lesson.author === 'person' || history.tellingOf(lesson.id)?.isPersons);
    const hold = isPersons ? undefined : due;
    if (!isDeepStrictEqual(hold, lesson.hold)) setHold(context.db, lesson.id, hold);
  }
}

function holdFor(lesson: Lesson, history: OutcomeHistory, broken?: BrokenCommand): Hold | undefined {
  const { id, kind, hold } = lesson;
  const line = history.lines.get(id);
  if (hold && !isSetHere(hold) && (!line || hold.kind === 'contradicted')) return hold;
  // A job goes on being asked for while one of its steps waits for a patch.
  if (broken && kind !== 'request') {
    const { command, instead } = broken;
    return { kind: 'contradicted', reason: `${code(command)} now fails, and ${code(instead)} works.`, command };
  }
  return expiry(lesson, history) ?? (isSetHere(hold) ? undefined : hold);
}

function isSetHere(hold?: Hold): boolean {
  return hold?.kind === 'expired' || hold?.command !== undefined;
}

function expiry({ id, evidence, hold }: Lesson, { observationsOf }: OutcomeHistory): Hold | undefined {
  const failures = [...evidence, ...observationsOf(id, 'failed')].map(({ at }) => at).sort((a, b) => a - b);
  const last = failures.at(-1);
  if (last === undefined) return hold?.kind === 'expired' ? hold : undefined;
  const worked = observationsOf(id, 'worked');
  const since = worked.filter(({ at }) => at > last).length;
  // A failure that comes and goes has passed before, and must stay away for longer than it ever did.
  const lulls = failures.map((end, index) => worked.filter(({ at }) => at > (failures[index - 1] ?? end) && at < end));
  if (since < CONVERSATIONS_TO_EXPIRE + 2 * Math.max(...lulls.map(({ length }) => length))) return undefined;
  const reason = `It last failed on ${isoDate(last)}, and has since worked without the cure in ${counted(since, 'conversation')}.`;
  return { kind: 'expired', reason };
}
