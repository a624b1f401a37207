import { isAbsolute, relative } from 'node:path';
import { UsageError } from '../common/errors.js';
import type { Project } from '../common/events.js';
import { isInside } from '../common/files.js';
import { type Lesson, type LessonLine, lineOf } from '../common/lesson.js';
import { patternFor } from '../common/shell/pattern.js';
import { cut, oneLine } from '../common/text/cut.js';
import { plainWords } from '../common/text/plain-words.js';
import { commandMatcher, triggerProblem } from '../hooks/match.js';
import { commandKey } from '../learn/counting/nominations.js';
import { COUNTED } from '../learn/scan.js';
import { withLibrary } from '../library/journal.js';
import { addingLessons, changingLesson } from '../library/lesson-changes.js';
import { publishedLessons } from '../library/lesson-lines.js';
import { readLibrary } from '../library/library.js';
import { installPlugin } from '../library/plugin.js';
import type { Context } from '../store/context.js';
import { eventsOf, eventsOfKind } from '../store/conversations.js';
import { setFact } from '../store/facts.js';
import { deleteLessons, listLessons, mintId, saveLessons } from '../store/lessons.js';
import { secretProblems } from '../write/gates/privacy.js';

/** When a lesson is to be told. With none of them, at the start. */
export interface Moment {
  before?: string;
  onError?: string;
  editing?: string;
}

/** A call that nothing follows in its log may have gone on for this long. */
const LONGEST_CALL_MS = 600_000;

/** The lesson that these words make. Counting gives an agent's nomination of them the same id. */
export function taughtLesson(context: Context, words: string, project: Project | null, moment: Moment): Lesson {
  const advice = oneLine(words);
  if (!/[\p{L}\p{N}]/u.test(advice)) throw new UsageError('Say what the agent is to be told: harvest remember "TEXT"');
  const [secret] = secretProblems([advice, moment.before, moment.onError, moment.editing].join('\n'));
  if (secret) throw new UsageError(`Not remembered. ${secret}`);
  const when = triggerFor(moment, project);
  const problem = triggerProblem(when);
  if (problem) throw new UsageError(`That trigger cannot work: ${problem}.`);
  const name = project?.name ?? null;
  const id = mintId(`${project?.remote ?? name} ${commandKey(advice)}`);
  const own = { kind: 'correction', author: 'person', foundBy: 'nomination' } as const;
  return {
    id,
    project: name,
    ...own,
    title: cut(advice, 120),
    advice,
    ...when,
    commands: [],
    evidence: [],
    revisedAt: context.now(),
  };
}

/** Publishes the person's lesson at once. Taught again, it takes the new trigger. Gives its line and its skill. */
export async function teach(context: Context, lesson: Lesson): Promise<{ line: LessonLine; skill: string }> {
  const line = { ...lineOf(lesson), stops: lesson.trigger.kind === 'command' };
  await installPlugin(context);
  return withLibrary(context, (commit, library) => {
    const skill = publishedLessons(library).find(({ id }) => id === line.id)?.skill;
    const change = skill
      ? changingLesson('revise', '', skill, line.id, line)
      : addingLessons(context, library, { project: lesson.project, atOnce: true }, [line]);
    commit({ ...change, summary: `Remembered ${line.id} in ${change.skills[0]}` });
    saveLessons(context.db, [lesson]);
    return { line, skill: change.skills[0] ?? '' };
  });
}

/**
 * An agent can hide its variables from `harvest remember`, but its log shows the call. What it taught so is taken out
 * again, and counting makes a nomination of it.
 */
export async function withdrawAgentsLessons(context: Context): Promise<void> {
  const { db, reporter } = context;
  const taught = listLessons(db).filter(({ author, revisedAt }) => author === 'person' && revisedAt);
  if (taught.length === 0) return;
  // Which is in the command, or else in the last line that it printed.
  const calls = eventsOfKind(db, 'command', { containing: 'emember' }).filter(({ outcome }) => outcome !== 'denied');
  const ids = taught.flatMap(({ id, advice, revisedAt: taughtAt = 0 }) =>
    calls.some(({ at, command, output, conversation }) => {
      if (at > taughtAt || !(output?.includes(id) || plainWords(command).includes(plainWords(cut(advice, 200)))))
        return false;
      const next = eventsOf(db, conversation).find(
        (event) => event.at > at && !event.bySubagent && (event.kind === 'reply' || event.kind === 'prompt'),
      );
      return taughtAt <= (next?.at ?? at + LONGEST_CALL_MS);
    })
      ? id
      : [],
  );
  if (ids.length === 0) return;
  await withLibrary(context, (commit) => {
    for (const id of ids) {
      const skill = publishedLessons(readLibrary(context)).find((line) => line.id === id)?.skill;
      const summary = `Took out ${id}, which an agent taught in your name`;
      if (skill) commit(changingLesson('reject', summary, skill, id));
      if (skill) reporter.say(`${summary}. It is a nomination now, and must pass the gates.`);
    }
    deleteLessons(db, ids);
    setFact(db, COUNTED, undefined);
  });
}

function triggerFor({ before, onError, editing }: Moment, project: Project | null): Pick<Lesson, 'trigger' | 'errors'> {
  if (onError !== undefined) {
    // Errors are matched within a line.
    return { trigger: { kind: 'output' }, errors: [onError.trim().split(/\r?\n/)[0]?.trim() ?? ''] };
  }
  if (editing !== undefined) {
    const top = isAbsolute(editing) && project?.folders.find((folder) => isInside(editing, folder));
    return { trigger: { kind: 'edit', globs: [top ? `./${relative(top, editing)}` : editing.trim()] }, errors: [] };
  }
  if (before === undefined) return { trigger: { kind: 'start' }, errors: [] };
  const patterns = [patternFor(before) ?? ''];
  if (!patterns[0] || !commandMatcher({ patterns })(before.replace(/^\s*\$ /, '')))
    throw new UsageError('--before takes a command as you would type it, such as "git push --force".');
  return { trigger: { kind: 'command', patterns }, errors: [] };
}
