import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Conversation } from '../../common/events.js';
import { libraryPaths, statePaths } from '../../common/paths.js';
import { isoDate } from '../../common/time.js';
import { acceptDrafts, decide } from '../../curate/proposals/decide.js';
import { tendLessons } from '../../evaluate/outcomes/tend.js';
import { runsPlugin } from '../../hooks/ledger.js';
import { rankCandidates } from '../../learn/scan.js';
import { installPlugin } from '../../library/plugin.js';
import { readLogs } from '../../logs/ingest.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import { openScratchCopy } from '../../store/database.js';
import { listProposals } from '../../store/proposals.js';
import type { Settings } from '../../store/settings/schema.js';
import { forgetSurveyed } from '../../store/survey.js';
import { writeSkills } from '../../write/write-skills.js';
import { callsIn } from './calls.js';
import { type Given, giveHints, giveLessons } from './deliver.js';
import { type Score, scoreOf } from './score.js';

export interface Replay extends Score {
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
  const folder = mkdtempSync(join(tmpdir(), 'harvest-replay-'));
  let scratch: Context | undefined;
  try {
    scratch = scratchContext(real, settings, folder);
    await readLogs(scratch);
    const all = conversationsInScope(scratch);
    // What a model found in the whole of the logs would be knowledge of the future.
    forgetSurveyed(
      scratch.db,
      all.map(({ id }) => id),
    );
    const learned = Math.ceil(all.length / 2);
    const tried = all.slice(learned).filter(runsPlugin);
    const { given, nights } = await walk(scratch, tried, nightAfter);
    const score = await scoreOf(scratch, all, tried, given);
    return { ...score, conversations: { learned, tried: tried.length }, from: tried[0]?.startedAt, nights };
  } finally {
    scratch?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The person's logs, stored conversations and choices, with an empty library and state of its own. */
function scratchContext(real: Context, settings: Settings, folder: string): Context {
  const env = { ...real.env, HARVEST_HOME: join(folder, 'state') };
  const state = statePaths(env);
  const replaces = [real.paths.library, libraryPaths(state, {}).library];
  const db = openScratchCopy(real.paths.database);
  return {
    env,
    paths: { ...state, ...libraryPaths(state, { library: join(folder, 'auto') }), replaces },
    settings: { ...settings, hooks: { lessons: true, hints: true, news: false } },
    db,
    dryRun: false,
    logs: real.logs,
    asOf: real.asOf,
    reporter: { say: () => {}, progress: real.reporter.progress },
    now: real.now,
    close: () => db.close(),
  };
}

async function walk(
  scratch: Context,
  tried: Conversation[],
  nightAfter: (at: number) => number,
): Promise<{ given: Given[]; nights: number }> {
  const calls = await callsIn(scratch, tried);
  const times = [...tried.map(({ startedAt }) => startedAt), ...calls.map(({ step }) => step.at)];
  const nights = nightsAmong(
    times.sort((a, b) => a - b),
    nightAfter,
  );
  const given: Given[] = [];
  for (const [index, night] of nights.entries()) {
    scratch.reporter.progress(`Replaying ${isoDate(night)}, night ${index + 1} of ${nights.length}`);
    await learn({ ...scratch, asOf: night, now: () => night, reporter: { say: () => {}, progress: () => {} } });
    const isNext = (at: number): boolean => at > night && at <= (nights[index + 1] ?? Infinity);
    given.push(
      ...giveLessons(
        scratch,
        tried.filter(({ startedAt }) => isNext(startedAt)),
      ),
      ...giveHints(
        scratch,
        calls.filter(({ step }) => isNext(step.at)),
      ),
    );
  }
  return { given, nights: nights.length };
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
  const { candidates, jobs } = await rankCandidates(night);
  tendLessons(night, candidates);
  const { written } = await writeSkills(night, jobs);
  const safe = written.flatMap((one) => (one.status === 'waiting' && !one.isRisky ? one.name : []));
  if (safe.length > 0) {
    await acceptDrafts(night);
    const revisions = listProposals(night.db, night.paths.library).filter(
      ({ state, kind, skills: [name = ''] }) => state === 'open' && kind === 'revision' && safe.includes(name),
    );
    await decide(
      night,
      revisions.map(({ id }) => ({ id, verdict: 'accept' })),
    );
  }
  await installPlugin(night);
}
