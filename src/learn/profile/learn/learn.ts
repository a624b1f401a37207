import { existsSync } from 'node:fs';
import { UsageError } from '../../../common/errors.js';
import { statePath } from '../../../common/paths.js';
import type { Context } from '../../../store/context.js';
import { noteObserved, type Observation, storedEntries, wasObserved } from '../../../store/profile.js';
import { listProposals } from '../../../store/proposals.js';
import { listRecords } from '../../../store/skills.js';
import { describe } from '../entry.js';
import type { Profile } from '../profile.js';
import { PROFILE_FILES } from '../sections.js';
import { repeats } from '../stance.js';

export interface LearnOptions {
  /** Also take what has faded out of the files. */
  fade?: boolean;
  /** Preferences that the survey found in what the person typed. */
  stated?: Observation[];
}

const MAX_NEWS = 8;

const warned = new WeakSet<Context>();

/** For a run, which goes on past a broken file with the profile as it was last read. */
export async function learnIfPossible(context: Context, options?: LearnOptions): Promise<void> {
  try {
    await learn(context, options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    if (!warned.has(context))
      context.reporter.say(`${error.message}\nUntil then, the profile stays as it was last read.`);
    warned.add(context);
  }
}

/** Brings the profile up to date with its files, and the library's edits and rejections. */
export async function learn(context: Context, { fade = false, stated = [] }: LearnOptions = {}): Promise<void> {
  const { db, paths, reporter } = context;
  const records = listRecords(db, paths.library);
  const proposals = listProposals(db, paths.library);
  const hasRejections = records.some(({ rejected }) => rejected) || proposals.some(({ state }) => state === 'rejected');
  // Imported only when there is something to learn from, since every scan comes through here.
  const edits = records.length > 0 ? (await import('./edits.js')).noteEdits(context) : [];
  const rejections = hasRejections ? (await import('./rejections.js')).rejectionLessons(context, records) : [];
  const observations = [...stated, ...edits, ...rejections];
  const hasFile = PROFILE_FILES.some((name) => existsSync(statePath(paths.stateDir, name)));
  if (!hasFile && observations.length + storedEntries(db).standing.length === 0) return;

  const { changeProfile } = await import('../change.js');
  // Another library's rejections are not known here, and must not be taken for undone.
  const decided = new Set([...records.map(({ name }) => name), ...proposals.map(({ id }) => id)]);
  const news = changeProfile(context, (profile) => {
    profile.withdraw(({ rejected }, entry) => {
      const stands = (lesson: Observation): boolean =>
        lesson.evidence[0]?.rejected === rejected && repeats(lesson, entry);
      return rejected !== undefined && decided.has(rejected) && !rejections.some(stands);
    });
    const known = new Set(profile.standing.map(describe));
    takeNew(context, profile, observations);
    if (fade) profile.forgetFaded();
    profile.keepToCapacity();
    return [
      ...profile.standing.flatMap((entry) => (known.has(describe(entry)) ? [] : `learned ${describe(entry)}.`)),
      ...profile.dropped.map((entry) => `forgot ${describe(entry)} (${entry.forgotten.why}).`),
    ];
  });
  for (const line of news.slice(0, MAX_NEWS)) reporter.say(`Profile: ${line}`);
  if (news.length > MAX_NEWS) reporter.say('Profile: harvest profile list shows the rest.');
}

function takeNew({ db }: Context, profile: Profile, observations: Observation[]): void {
  for (const { key, ...entry } of observations.toSorted((a, b) => a.confirmed.localeCompare(b.confirmed))) {
    if (wasObserved(db, key)) continue;
    noteObserved(db, key);
    profile.take(entry);
    profile.keepToCapacity();
  }
}
