import { existsSync } from 'node:fs';
import { messageOf } from '../common/errors.js';
import { libraryRows } from '../hooks/briefing.js';
import { installHooks } from '../hooks/install.js';
import { whatIsTold } from '../hooks/told.js';
import { isFileProblem } from '../library/disk.js';
import { readLibrary } from '../library/library.js';
import type { Context } from '../store/context.js';
import { pluginSince } from '../store/facts.js';
import { withLock } from '../store/lock.js';
import { newsRows } from './news.js';

/** Brings the hooks up to date with the library. It takes the library's lock, so call it outside `withLibrary`. */
export async function refreshHooks(context: Context): Promise<void> {
  const { paths, settings, dryRun, reporter } = context;
  if (dryRun || !existsSync(paths.database) || !existsSync(paths.library)) return;
  try {
    await withLock(paths.stateDir, 'library', () => {
      if (pluginSince(context.db, paths.library) === undefined) return;
      const library = readLibrary(context);
      const tellings = whatIsTold(context, library);
      const news = settings.hooks.news ? newsRows(context, library, tellings) : [];
      installHooks(context, [...libraryRows(context, tellings), ...news]);
    });
  } catch (error) {
    if (!isFileProblem(error)) throw error;
    reporter.say(`The hooks could not be brought up to date, which the next run tries again: ${messageOf(error)}`);
  }
}
