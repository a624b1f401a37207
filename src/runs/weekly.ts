import { existsSync } from 'node:fs';
import { HarvestError, messageOf } from '../common/errors.js';
import { counted } from '../common/text/cut.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { dueMoves, giveNotice, type Move, usageOf } from '../curate/lifecycle.js';
import type { DecisionResult } from '../curate/proposals/decide.js';
import { applyTickedProposals, rewriteProposals } from '../curate/proposals/inbox.js';
import { proposeMerges } from '../curate/proposals/merges.js';
import type { Proposal } from '../curate/proposals/pending.js';
import { proposeRestoringWanted } from '../curate/recurrence.js';
import { keepWithinShare, measureRoom, type Room } from '../curate/room.js';
import { type Stock, takeStock } from '../curate/stock.js';
import { proposeFixes } from '../evaluate/fixes.js';
import { recordOutcomes } from '../evaluate/outcomes/record.js';
import { archiving, markingStale, restoring, reviving } from '../library/changes.js';
import { isFileProblem } from '../library/disk.js';
import type { LibraryProblem } from '../library/folder.js';
import { requireLibrary } from '../library/installation.js';
import { type Commit, labelSkills, withLibrary } from '../library/journal.js';
import { stopWaiting, usesKnownUntil } from '../library/machines.js';
import { type ReadSummary, readLogs } from '../logs/ingest.js';
import { findClaude } from '../model/claude.js';
import { createModel, type ModelOptions } from '../model/model.js';
import type { Model } from '../model/types.js';
import type { Context } from '../store/context.js';
import { listConversations } from '../store/conversations.js';
import { type Change, journalingRun } from '../store/journal.js';
import { withLock } from '../store/lock.js';

export interface Curation {
  read: ReadSummary;
  /** Ticks in the proposals file that were carried out, or could not be. */
  applied: DecisionResult[];
  moves: Move[];
  /** Stale skills that this run hid from the model. */
  hidden: string[];
  room: Room;
  /** All that waits for the person, best first. */
  proposals: Proposal[];
  problems: LibraryProblem[];
  /** A sync is unfinished or has met a conflict, so nothing was demoted or proposed. */
  unsynced: boolean;
}

/** The weekly run. Without a model, merges are proposed on their score alone. `adopt` ends the wait for other machines. */
export function curate(context: Context, model: Model | undefined, { adopt = false } = {}): Promise<Curation> {
  const run = async (): Promise<Curation> => {
    const read = await readLogs(context);
    await checkLibrary(context, adopt);
    if (listConversations(context.db, context.now()).length === 0) {
      const [first, ...others] = read.places;
      const where = others.length > 0 ? `${first} or ${counted(others.length, 'other place')}` : first;
      context.reporter.say(`No conversation was found in ${where}, so no skill counts as unused.`);
    }
    const applied = await applyTickedProposals(context);
    recordOutcomes(context);
    const { stock, ...weeded } = await withLibrary(context, (commit, library) =>
      weed(context, commit, takeStock(context, library)),
    );
    const unsynced = stock.unsynced.length > 0;
    const heard = usesKnownUntil(context, stock.machines);
    if (context.now() - heard > 7 * DAY_MS) {
      context.reporter.say(
        `Another machine's uses are known only until ${isoDate(heard)}, so no later day counts as idle. Sync the library; if that machine is gone: harvest curate --adopt`,
      );
    }
    if (!unsynced) {
      proposeFixes(context);
      proposeRestoringWanted(context, stock);
      await proposeMerges(context, stock, model);
    }
    for (const { message } of weeded.problems) context.reporter.say(message);
    return { read, applied, ...weeded, proposals: await rewriteProposals(context), unsynced };
  };
  return context.dryRun
    ? run()
    : withLock(context.paths.stateDir, 'run', () => journalingRun(context.db, run), { onWait: context.reporter.say });
}

/** The model that compares look-alike skills: none when the person writes offline, or has no claude. */
export function judgeFor(context: Context, options?: ModelOptions): Model | undefined {
  return context.settings.writer === 'claude' && findClaude(context.env) ? createModel(context, options) : undefined;
}

async function checkLibrary(context: Context, adopt: boolean): Promise<void> {
  const { library, isDefaultLibrary } = context.paths;
  requireLibrary(context);
  if (existsSync(library)) {
    await withLibrary(context, (commit, current) => {
      if (adopt) stopWaiting(context, current.awaited);
      labelSkills(context, commit, current);
    });
  } else if (!isDefaultLibrary) {
    throw new HarvestError(`There is no library at ${library}. Check the path given to --library.`);
  }
}

function weed(
  context: Context,
  commit: Commit,
  before: Stock,
): Pick<Curation, 'moves' | 'hidden' | 'room' | 'problems'> & { stock: Stock } {
  if (before.unsynced.length > 0)
    return { stock: before, moves: [], hidden: [], room: measureRoom(context, before), problems: before.problems };
  const problems = [...before.problems];
  const usage = usageOf(context, before);
  const moves = dueMoves(context, before, usage).filter((move) => {
    try {
      commit(changeFor(context, move));
      return true;
    } catch (error) {
      if (!isFileProblem(error)) throw error;
      problems.push({ path: move.skill.path, message: `${move.skill.name} is left as it is: ${messageOf(error)}` });
      return false;
    }
  });
  const stock = context.dryRun ? asIfMoved(before, moves) : moves.length > 0 ? takeStock(context) : before;
  const share = keepWithinShare(context, stock, commit);
  giveNotice(context, stock, usage);
  return { stock, moves, problems, ...share };
}

function changeFor(context: Context, { skill, to, reason }: Move): Change {
  const change =
    to === 'active' && skill.status === 'stale'
      ? reviving(skill)
      : { active: restoring, stale: markingStale, archived: archiving }[to](context, skill);
  return { ...change, summary: `${change.summary} (${reason})` };
}

/** A dry run moves no file, yet must go on to the same conclusions as a real one. */
function asIfMoved(stock: Stock, moves: Move[]): Stock {
  const statuses = new Map(moves.map(({ skill, to }) => [skill, to]));
  return { ...stock, skills: stock.skills.map((skill) => ({ ...skill, status: statuses.get(skill) ?? skill.status })) };
}
