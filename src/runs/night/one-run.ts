import { messageOf, orNothing } from '../../common/errors.js';
import { installPlugin } from '../../library/plugin.js';
import type { Context } from '../../store/context.js';
import { journalingRun } from '../../store/journal.js';
import { withLock } from '../../store/lock.js';
import { endRun, type RunSummary, startRun } from '../../store/runs.js';
import { refreshHooks } from '../refresh-hooks.js';
import type { Results } from './results.js';

/** Does `work` while no other run goes on, and keeps a record of it. A dry run changes nothing, so it need not wait. */
export function asOneRun<Result extends Results>(context: Context, work: () => Promise<Result>): Promise<Result> {
  if (context.dryRun) return work();
  const { paths, reporter } = context;
  return withLock(paths.stateDir, 'run', () => recorded(context, work), { onWait: reporter.say });
}

async function recorded<Result extends Results>(context: Context, work: () => Promise<Result>): Promise<Result> {
  const id = startRun(context.db, context.paths.library, context.now());
  try {
    const result = await journalingRun(context.db, work);
    endRun(context.db, id, context.now(), { result: summaryOf(result), error: result.error });
    await installPlugin(context);
    // After the record, since the hooks are told when the last run succeeded.
    await refreshHooks(context);
    return result;
  } catch (error) {
    // A full disk fails the record too, and the first error is the one to show.
    orNothing(() => endRun(context.db, id, context.now(), { error: messageOf(error) }));
    throw error;
  }
}

function summaryOf({ published, waiting, refused, model }: Results): RunSummary {
  const names = (skills: { name: string }[]): string[] => skills.map(({ name }) => name);
  return { published: names(published), waiting: names(waiting), refused: names(refused), ...model };
}
