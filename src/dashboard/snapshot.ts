import { type Context, createContext } from '../store/context.js';
import { dashboardData } from './data/dashboard.js';
import type { Dashboard } from './types.js';

/** As things stand now, new logs included. The work is done as a dry run, so that looking changes nothing. */
export async function takeSnapshot({ env, logs, asOf, paths, reporter }: Context): Promise<Dashboard> {
  const scratch = await createContext({ env, logs, asOf, reporter, library: paths.library, dryRun: true });
  try {
    return await dashboardData(scratch);
  } finally {
    reporter.progress('');
    scratch.close();
  }
}
