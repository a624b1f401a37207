import { join } from 'node:path';
import { writeWhole } from '../../common/files.js';
import { libraryPaths, statePaths } from '../../common/paths.js';
import { scratchFolder } from '../../common/scratch.js';
import { isoDate } from '../../common/time.js';
import { acceptDrafts, decide } from '../../curate/proposals/decide.js';
import { readHistory } from '../../evaluate/outcomes/history.js';
import { runsPlugin } from '../../hooks/ledger.js';
import { COUNTED, scanLogs } from '../../learn/scan.js';
import { lessonPlaces } from '../../library/lesson-places.js';
import { isPublished, readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { openScratchCopy } from '../../store/database.js';
import { setFact } from '../../store/facts.js';
import { deleteLessons, listLessons } from '../../store/lessons.js';
import { listProposals } from '../../store/proposals.js';
import type { Settings } from '../../store/settings/schema.js';
import { runNight } from '../night/night.js';
import { refreshHooks } from '../refresh-hooks.js';
import { deliver, type Given, type HookMoment, momentsIn } from './deliver.js';
import { type ReplayScore, scoreOf, type Walked } from './score.js';

export interface Replay extends ReplayScore {
  /** How many it learned from before the first trial, and how many it was tried on. */
  conversations: { learned: number; tried: number };
  /** When the second half begins. */
  from?: number;
  nights: number;
}

/** With more, some are left out, which can only lower the score. */
const MAX_NIGHTS = 40;

/** What the hooks would have given in the second half of the logs. `nightAfter` gives the next scheduled harvest. */
export async function replay(
  real: Context,
  nightAfter: (at: number) => number,
  settings = real.settings,
): Promise<Replay> {
  const folder = scratchFolder();
  let scratch: Context | undefined;
  try {
    scratch = scratchContext(real, settings, folder.path);
    await scanLogs(scratch);
    const { conversations: all, lessons: mistakes } = readHistory(scratch);
    // What was learned from the whole of the logs would be knowledge of the future.
    deleteLessons(
      scratch.db,
      mistakes.map(({ id }) => id),
    );
    setFact(scratch.db, COUNTED, undefined);
    const learned = Math.ceil(all.length / 2);
    const tried = all.slice(learned).filter(runsPlugin);
    const moments = await momentsIn(scratch, tried);
    const nights = nightsAmong(
      moments.map(({ at }) => at),
      nightAfter,
    );
    const score = scoreOf(mistakes, await walk(scratch, moments, nights));
    return {
      ...score,
      conversations: { learned, tried: tried.length },
      from: tried[0]?.startedAt,
      nights: nights.length,
    };
  } finally {
    scratch?.close();
    folder.remove();
  }
}

/** The person's logs, stored conversations and choices, with an empty library and state of its own. */
function scratchContext(real: Context, settings: Settings, folder: string): Context {
  const env = { ...real.env, HARVEST_HOME: join(folder, 'state') };
  const state = statePaths(env);
  const replaces = [real.paths.library, libraryPaths(state, {}).library];
  const db = openScratchCopy(real.paths.database);
  // The hooks are only written for a state folder that has a database, and this one's lies elsewhere.
  writeWhole(state.database, '');
  return {
    env,
    paths: { ...state, ...libraryPaths(state, { library: join(folder, 'auto') }), replaces },
    settings: { ...settings, hooks: { lessons: true, hints: true, stops: true, news: false } },
    db,
    dryRun: false,
    logs: real.logs,
    asOf: real.asOf,
    reporter: { say: () => {}, progress: real.reporter.progress },
    now: real.now,
    close: () => db.close(),
  };
}

async function walk(scratch: Context, moments: HookMoment[], nights: number[]): Promise<Walked> {
  const given: Given[] = [];
  const answered = new Set<HookMoment>();
  for (const [index, night] of nights.entries()) {
    scratch.reporter.progress(`Replaying ${isoDate(night)}, night ${index + 1} of ${nights.length}`);
    await learn({ ...scratch, asOf: night, now: () => night, reporter: { say: () => {}, progress: () => {} } });
    await refreshHooks(scratch);
    const library = readLibrary(scratch);
    const names = new Set(library.skills.filter(isPublished).map(({ name }) => name));
    const next = moments.filter(({ at }) => at > night && at <= (nights[index + 1] ?? Infinity));
    given.push(...deliver(scratch, library, next));
    for (const moment of next) if (moment.step?.kind === 'skill' && names.has(moment.step.name)) answered.add(moment);
  }
  await scanLogs(scratch);
  return { moments, given, answered, learned: listLessons(scratch.db), places: lessonPlaces(scratch) };
}

/** One just before the first time, and then the last scheduled one before each further spell of work. */
function nightsAmong(times: number[], nightAfter: (at: number) => number): number[] {
  const nights = times.slice(0, 1).map((first) => first - 1);
  let next = nightAfter(nights[0] ?? 0);
  for (const time of times) {
    if (next >= time) continue;
    let last = next;
    for (; next < time; next = nightAfter(next)) last = next;
    nights.push(last);
  }
  const every = Math.ceil(nights.length / MAX_NIGHTS);
  return nights.filter((_, index) => index % every === 0);
}

/** A night with the offline writer, and a person who says yes to whatever is not risky. */
async function learn(night: Context): Promise<void> {
  await runNight(night, { writer: 'offline' });
  await acceptDrafts(night);
  // A risky lesson waits alone, in a proposal of another kind.
  const additions = listProposals(night.db, night.paths.library).filter(
    ({ state, kind, action }) => state === 'open' && kind === 'revision' && action.do === 'add-lessons',
  );
  await decide(
    night,
    additions.map(({ id }) => ({ id, verdict: 'accept' })),
  );
}
