import { isDeepStrictEqual } from 'node:util';
import { HarvestError, messageOf } from '../common/errors.js';
import type { Context } from '../store/context.js';
import { type Change, type JournalEntry, listJournal, stepsOf } from '../store/journal.js';
import { changing } from './changes.js';
import { isUndoable, requireUndoable, takeBack, withLibrary } from './journal.js';
import { taggedLines, withLine } from './lesson-lines.js';
import { findSkill, readLibrary } from './library.js';

/** Takes back the last night or curation of which a change still stands. `left` says what could not be, and why. */
export function undoRun(
  context: Context,
  { byAgent = false } = {},
): Promise<{ undone: JournalEntry[]; left: string[] }> {
  const { db, paths } = context;
  return withLibrary(context, (commit) => {
    const entries = listJournal(db, paths.library)
      .filter((entry) => isUndoable(entry) && entry.run)
      .reverse();
    const run = entries[0]?.run;
    if (!run)
      throw new HarvestError('No night or curation has a change left to undo. harvest undo takes back single changes.');
    const left: string[] = [];
    const undone = entries.filter((entry) => {
      if (entry.run !== run) return false;
      try {
        requireUndoable(entry, byAgent);
        takeBack(context, commit, entry);
      } catch (error) {
        const change = takingOutLines(context, entry);
        if (!change) left.push(messageOf(error));
        if (!change) return false;
        commit(change);
      }
      return true;
    });
    return { undone, left };
  });
}

/** For lessons added to a skill that has changed since. What the person has taught or reworded there stays. */
function takingOutLines(context: Context, { id, kind, summary }: JournalEntry): Change | undefined {
  const step = stepsOf(context.db, id).find((each) => each.do === 'record');
  const skill = step && findSkill(readLibrary(context), step.name);
  if (skill?.kind !== 'lessons' || skill.pinned || skill.problem || !['draft', 'publish', 'revise'].includes(kind))
    return undefined;
  const [before, now] = [taggedLines(step?.before?.written ?? ''), taggedLines(skill.text)];
  const added = [...taggedLines(step?.after?.written ?? '')].filter(([lesson]) => !before.has(lesson));
  if (added.length === 0) return undefined;
  const going = added.filter(([lesson, line]) => isDeepStrictEqual(now.get(lesson), line));
  const edit = (text: string): string => going.reduce((rest, [lesson]) => withLine(rest, lesson), text);
  return { ...changing('undo', `Undid "${summary}"`, skill, { edit }), undoes: id };
}
