import { UsageError } from '../../../common/errors.js';
import type { Context } from '../../../store/context.js';
import {
  noteObserved,
  type Preference,
  setWaitingPreferences,
  storedEntries,
  waitingPreferences,
  wasObserved,
} from '../../../store/profile.js';
import { listProposals } from '../../../store/proposals.js';
import { believedNow } from '../../../store/runs.js';
import { listRecords } from '../../../store/skills.js';
import { changeProfile } from '../change.js';
import { describe } from '../entry.js';
import { repeats } from '../stance.js';
import { noteEdits } from './edits.js';
import { learnedFromRejections } from './rejections.js';

export interface LearnOptions {
  /** Also take what has faded out of the files. */
  fade?: boolean;
  /** Preferences that the survey found in what the person typed. */
  stated?: Preference[];
  /** Say nothing of what is learned, unless the person has made an entry of their own. */
  quiet?: boolean;
}

const MAX_NEWS = 8;

const warned = new WeakSet<Context>();

/** For a night, which goes on past a broken file with the profile as it was last read. */
export function learnIfPossible(context: Context, options: LearnOptions = {}): void {
  const { db, reporter } = context;
  try {
    learn(context, { ...options, quiet: true });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // The survey does not read a conversation twice.
    setWaitingPreferences(db, [...waitingPreferences(db), ...(options.stated ?? [])]);
    if (!warned.has(context)) reporter.say(`${error.message}\nUntil then, the profile stays as it was last read.`);
    warned.add(context);
  }
}

/** Brings the profile up to date with its files, and the library's edits and rejections. */
export function learn(context: Context, { fade, stated = [], quiet }: LearnOptions = {}): void {
  const { db, paths, reporter } = context;
  const records = listRecords(db, paths.library);
  const rejections = learnedFromRejections(context, records);
  const found = [...waitingPreferences(db), ...stated, ...noteEdits(context), ...rejections];
  // Another library's rejections are not known here, and must not be taken for undone.
  const isRejected = new Map([
    ...records.map(({ name, rejected }) => [name, Boolean(rejected)] as const),
    ...listProposals(db, paths.library).map(({ id, state }) => [id, state === 'rejected'] as const),
  ]);
  const news = changeProfile(context, (profile) => {
    profile.withdraw(({ rejected = '', quote }, entry) => {
      if (!isRejected.get(rejected)) return isRejected.has(rejected);
      // What came of no reason was counted, and the count may have changed.
      return !quote && !rejections.some((one) => one.evidence[0]?.rejected === rejected && repeats(one, entry));
    });
    const known = new Set(profile.active.map(describe));
    for (const { key, replaces, ...entry } of found.toSorted((a, b) => a.confirmed.localeCompare(b.confirmed))) {
      if (wasObserved(db, key)) continue;
      noteObserved(db, key);
      profile.take(entry, replaces);
      profile.keepToCapacity();
    }
    setWaitingPreferences(db, []);
    if (fade) profile.forgetFaded(believedNow(db, context.now()));
    profile.keepToCapacity();
    return [
      ...profile.active.flatMap((entry) => (known.has(describe(entry)) ? [] : `learned ${describe(entry)}.`)),
      ...profile.dropped.map((entry) => `forgot ${describe(entry)} (${entry.forgotten.why}).`),
    ];
  });
  const { active, forgotten } = storedEntries(db);
  if (quiet && [...active, ...forgotten].every(({ source }) => source !== 'hand')) return;
  for (const line of news.slice(0, MAX_NEWS)) reporter.say(`Profile: ${line}`);
  if (news.length > MAX_NEWS) reporter.say('Profile: harvest profile list shows the rest.');
}
