import { existsSync } from 'node:fs';
import { PERSON_ONLY } from '../common/agent.js';
import { HarvestError, messageOf } from '../common/errors.js';
import { redactValue } from '../common/redact/stored.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import {
  beginEntry,
  type Change,
  dropEntry,
  finishEntry,
  type JournalEntry,
  type JournalStep,
  listJournal,
  noteProgress,
  stepsOf,
  unfinishedEntries,
} from '../store/journal.js';
import { withLock } from '../store/lock.js';
import { getRecord } from '../store/skills.js';
import { droppingRepeats, SETTLING, settling } from './conflicts.js';
import { syncDerived } from './derived.js';
import { isFileProblem } from './disk.js';
import { inverse, isFileStep, makeStep } from './file-steps.js';
import { createLibrary, requireLibrary } from './installation.js';
import { LABELLING, labelling } from './labels.js';
import { type Library, readLibrary } from './library.js';
import { endGuessing } from './upgrade.js';

/** Makes one change, whole or not at all. */
export type Commit = (change: Change) => void;

/**
 * The only way to change a library. Under its lock, it finishes what a crash cut short, runs `work`, and brings the
 * derived files up to date. `work` must decide on the library that it is given, since others may have written until then.
 */
export async function withLibrary<Result>(
  context: Context,
  work: (commit: Commit, library: Library) => Result,
): Promise<Result> {
  const run = (): Result => {
    requireLibrary(context);
    if (context.dryRun) return work((change) => pretend(context, change), readLibrary(context));
    recover(context);
    try {
      return work((change) => commit(context, change), settleConflicts(context));
    } finally {
      if (existsSync(context.paths.library)) syncDerived(context);
    }
  };
  return context.dryRun ? run() : withLock(context.paths.stateDir, 'library', run, { onWait: context.reporter.say });
}

/** For those who only read: it takes the lock only when a change was cut short. */
export async function recoverLibrary(context: Context): Promise<void> {
  if (unfinishedEntries(context.db, context.paths.library).length > 0) await withLibrary(context, () => {});
}

/** For runs, once they have read the logs: makes the labels that are due. Gives the library as it then is. */
export function labelSkills(context: Context, commit: Commit, library: Library): Library {
  const changes = labelling(context, library);
  for (const change of changes) attempt(context, () => commit(change));
  if (listProjects(context.db).length > 0) endGuessing(context);
  return changes.length > 0 ? readLibrary(context) : library;
}

/** Takes back the last change that still stands, or the last one to a skill. */
export function undo(context: Context, skill?: string, { byAgent = false } = {}): Promise<JournalEntry> {
  const { db, paths } = context;
  return withLibrary(context, (commit) => {
    const entry = listJournal(db, paths.library).findLast(
      (each) => isUndoable(each) && (!skill || each.skills.includes(skill)),
    );
    if (!entry) throw new HarvestError(`There is no change to ${skill ?? paths.library} left to undo.`);
    requireUndoable(entry, byAgent);
    takeBack(context, commit, entry);
    return entry;
  });
}

/** An agent overrules no no of the person's. */
export function requireUndoable({ kind, summary }: JournalEntry, byAgent: boolean): void {
  if (byAgent && (kind === 'reject' || kind === 'decline'))
    throw new HarvestError(`Cannot undo "${summary}": ${PERSON_ONLY}`);
}

/** Labels and settled conflicts are nobody's decision, and the next run would only make them again. */
export function isUndoable({ undone, kind }: JournalEntry): boolean {
  return !undone && kind !== LABELLING && kind !== SETTLING;
}

export function takeBack(context: Context, commit: Commit, entry: JournalEntry): void {
  const { db, paths } = context;
  const labels = listJournal(db, paths.library).filter(
    ({ id, kind, undone, skills }) =>
      id > entry.id && kind === LABELLING && !undone && skills.some((name) => entry.skills.includes(name)),
  );
  try {
    for (const { id, summary, skills } of [entry, ...labels].reverse()) {
      const steps = stepsOf(db, id).map(inverse).reverse();
      for (const step of steps) {
        if (step.do !== 'record') continue;
        const [now, expected] = [getRecord(db, paths.library, step.name), step.before].map((one) => redactValue(one));
        if (JSON.stringify(now) === JSON.stringify(expected)) continue;
        throw new HarvestError(`${step.name} was changed again later. Take that back first: harvest undo ${step.name}`);
      }
      commit({ kind: 'undo', summary: `Undid "${summary}"`, skills, steps, undoes: id });
    }
  } catch (cause) {
    throw new HarvestError(`Cannot undo "${entry.summary}": ${messageOf(cause)}`, { cause });
  }
}

/** Before anything is decided from the files, or noted of them. Gives the library as it then is. */
function settleConflicts(context: Context): Library {
  const settle = (change: Change | undefined): boolean => {
    if (!change) return false;
    commit(context, change);
    context.reporter.say(`${change.summary}.`);
    return true;
  };
  let library = readLibrary(context);
  while (
    library.unsynced.length > 0 &&
    library.skills.some((skill) => attempt(context, () => settle(settling(context, library, skill))))
  ) {
    library = readLibrary(context);
  }
  const repeats = droppingRepeats(library);
  for (const change of repeats) attempt(context, () => settle(change));
  return repeats.length > 0 ? readLibrary(context) : library;
}

/** Upkeep that fails for one file must not stop the run. */
function attempt<Result>({ reporter }: Context, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!isFileProblem(error)) throw error;
    reporter.say(messageOf(error));
    return undefined;
  }
}

function commit(context: Context, change: Change): void {
  createLibrary(context);
  carryOut(context, beginEntry(context.db, context.paths.library, change, context.now()), change.steps);
}

function pretend({ db, paths, now }: Context, change: Change): void {
  finishEntry(db, paths.library, beginEntry(db, paths.library, change, now()), change.steps);
}

function recover(context: Context): void {
  for (const { id, summary, progress } of unfinishedEntries(context.db, context.paths.library)) {
    try {
      carryOut(context, id, stepsOf(context.db, id), progress);
      context.reporter.say(`Finished a change that was cut short: ${summary}.`);
    } catch (error) {
      context.reporter.say(`Rolled back a change that was cut short (${summary}): ${messageOf(error)}`);
    }
  }
}

function carryOut({ db, paths, reporter }: Context, id: number, steps: JournalStep[], resumeAt?: number): void {
  const fileSteps = steps.filter(isFileStep);
  let made = resumeAt ?? 0;
  try {
    for (const step of fileSteps.slice(made)) {
      makeStep(step, made === resumeAt);
      noteProgress(db, id, ++made);
    }
  } catch (error) {
    try {
      for (const step of fileSteps.slice(0, made).reverse()) {
        noteProgress(db, id, --made);
        makeStep(inverse(step));
      }
    } catch (stuck) {
      reporter.say(`Part of a change stays: ${messageOf(stuck)}`);
    }
    dropEntry(db, id);
    throw error;
  }
  finishEntry(db, paths.library, id, steps);
}
