import { uniqueBy } from '../../common/collections.js';
import { messageOf, UsageError } from '../../common/errors.js';
import { readIfPresent, writePrivate } from '../../common/files.js';
import { statePath } from '../../common/paths.js';
import { isoDate } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import { type Entry, replaceEntries, storedEntries } from '../../store/profile.js';
import { idOf } from './entry.js';
import { entriesIn } from './files/read.js';
import { withDifference } from './files/write.js';
import { Profile } from './profile.js';
import { PROFILE_FILES, SECTIONS } from './sections.js';

/** The databases of dry runs that hold changes which were never written to the files. */
const aheadOfFiles = new WeakSet<Context['db']>();

/**
 * The only way to change the profile: reads both files, runs `work`, and writes what differs. The transaction keeps
 * other writers out. A broken file throws a `UsageError` before anything is written.
 */
export function changeProfile<Result>(context: Context, work: (profile: Profile) => Result): Result {
  const { db, paths } = context;
  return db.transaction(() => {
    const before = storedEntries(db);
    // A line typed without a date is as old as our first sight of it.
    const firstSeen = new Map(before.standing.map((entry) => [idOf(entry), entry.confirmed]));
    const files = PROFILE_FILES.map((name) => {
      const path = statePath(paths.stateDir, name);
      const bytes = read(path);
      const entries = uniqueBy(bytes ? entriesIn(bytes, path) : [], idOf).map((entry) => ({
        ...entry,
        confirmed: entry.confirmed ?? firstSeen.get(idOf(entry)) ?? isoDate(context.now()),
      }));
      return { name, path, text: bytes?.toString(), entries };
    });

    const inFiles: Entry[] = aheadOfFiles.has(db) ? before.standing : files.flatMap(({ entries }) => entries);
    const profile = new Profile(context, inFiles, before);
    const result = work(profile);
    profile.keepToCapacity();

    const standing = new Set(profile.standing.map(idOf));
    const untouched = new Set(inFiles);
    for (const { name, path, text, entries } of context.dryRun ? [] : files) {
      const put = profile.standing.filter((entry) => SECTIONS[entry.section].file === name && !untouched.has(entry));
      if (put.length === 0 && entries.every((entry) => standing.has(idOf(entry)))) continue;
      writePrivate(path, withDifference(text, name, { put, standing }));
    }
    const after = [...profile.forgotten, ...profile.standing];
    if (JSON.stringify(after) !== JSON.stringify([...before.forgotten, ...before.standing])) {
      replaceEntries(db, new Map(after.map((entry) => [idOf(entry), entry])));
    }
    if (context.dryRun) aheadOfFiles.add(db);
    return result;
  });
}

function read(path: string): Buffer | undefined {
  try {
    return readIfPresent(path);
  } catch (cause) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}. Make it a readable file.`, { cause });
  }
}
