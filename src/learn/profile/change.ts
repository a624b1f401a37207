import { uniqueBy } from '../../common/collections.js';
import { messageOf, UsageError } from '../../common/errors.js';
import { readIfPresent, writePrivate } from '../../common/files.js';
import { statePath } from '../../common/paths.js';
import { isoDate } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import { type Entry, replaceEntries, type StoredEntries, storedEntries } from '../../store/profile.js';
import { hasFaded, idOf, strongestFirst } from './entry.js';
import { entriesIn } from './files/read.js';
import { withDifference } from './files/write.js';
import { Profile } from './profile.js';
import { PROFILE_FILES, type ProfileFile, SECTIONS } from './sections.js';

interface Loaded {
  profile: Profile;
  /** As last stored. */
  before: StoredEntries;
  files: { name: ProfileFile; path: string; text?: string; entries: Entry[] }[];
}

/** The databases of dry runs that hold changes which were never written to the files. */
const aheadOfFiles = new WeakSet<Context['db']>();

/** The entries that steer today, strongest first. It writes nothing. A broken file counts as it was last read. */
export function entriesInForce(context: Context): Entry[] {
  const today = isoDate(context.now());
  const isYetToBeSaid = ({ source, evidence: [first] }: Entry): boolean =>
    source === 'conversation' && context.asOf !== undefined && (first?.at ?? '') > today;
  const inForce = (entries: Entry[]): Entry[] =>
    strongestFirst(
      context,
      entries.filter((entry) => !hasFaded(context, entry) && !isYetToBeSaid(entry)),
    );
  try {
    const { profile } = load(context);
    profile.keepToCapacity();
    return inForce(profile.active);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return inForce(storedEntries(context.db).active);
  }
}

/**
 * The only way to change the profile: reads both files, runs `work`, and writes what differs. The transaction keeps
 * other writers out. A broken file throws a `UsageError` before anything is written.
 */
export function changeProfile<Result>(context: Context, work: (profile: Profile) => Result): Result {
  const { db } = context;
  return db.transaction(() => {
    const { profile, before, files } = load(context);
    const result = work(profile);
    profile.keepToCapacity();

    const active = new Set(profile.active.map(idOf));
    for (const { name, path, text, entries } of context.dryRun ? [] : files) {
      const put = profile.active.filter((entry) => SECTIONS[entry.section].file === name && !entries.includes(entry));
      if (put.length === 0 && entries.every((entry) => active.has(idOf(entry)))) continue;
      writePrivate(path, withDifference(text, name, { put, active }));
    }
    const after = [...profile.forgotten, ...profile.active];
    if (JSON.stringify(after) !== JSON.stringify([...before.forgotten, ...before.active])) {
      replaceEntries(db, new Map(after.map((entry) => [idOf(entry), entry])));
    }
    if (context.dryRun) aheadOfFiles.add(db);
    return result;
  });
}

function load(context: Context): Loaded {
  const before = storedEntries(context.db);
  // A line typed without a date is as old as our first sight of it.
  const firstSeen = new Map(before.active.map((entry) => [idOf(entry), entry.confirmed]));
  const files = PROFILE_FILES.map((name) => {
    const path = statePath(context.paths.stateDir, name);
    const bytes = read(path);
    const entries = uniqueBy(bytes ? entriesIn(bytes, path) : [], idOf).map((entry) => ({
      ...entry,
      confirmed: entry.confirmed ?? firstSeen.get(idOf(entry)) ?? isoDate(context.now()),
    }));
    return { name, path, text: bytes?.toString(), entries };
  });
  const current = aheadOfFiles.has(context.db) ? before.active : files.flatMap(({ entries }) => entries);
  return { profile: new Profile(context, current, before), before, files };
}

function read(path: string): Buffer | undefined {
  try {
    return readIfPresent(path);
  } catch (cause) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}. Make it a readable file.`, { cause });
  }
}
