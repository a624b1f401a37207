import { mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder } from '../../common/files.js';
import { requireClaude } from '../../model/claude.js';
import type { Context } from '../../store/context.js';
import type { CallOutcome, Runner } from '../engine/ports.js';
import { callsModel } from '../plan/format.js';
import type { LoopFile } from '../plan/load.js';
import { runJudge } from './claude.js';
import { runCommand } from './command.js';
import { carriedSettings, NOTHING_CARRIED, runModelPhase } from './model-phase.js';

/** Where one call takes place. */
export interface Site {
  context: Context;
  loop: LoopFile;
  /** The person's environment, with `LOOP_DIR` and `LOOP_SCRATCH`. */
  env: NodeJS.ProcessEnv;
  scratch: string;
  /** Empty, and removed after the call. */
  temporary: string;
}

/** Fails at once if the loop could not run here. Otherwise gives the runner for a run's work folder. */
export function createRunner(context: Context, loop: LoopFile): (work: string) => Runner {
  if (callsModel(loop.plan)) requireClaude(context.env);
  const hasModelPhase = loop.plan.phases.some(({ command }) => !command);
  const carried = hasModelPhase ? carriedSettings(context.paths.claudeDir, loop.cwd) : NOTHING_CARRIED;
  return (work) => {
    const scratch = join(work, 'scratch');
    makePrivateFolder(scratch);
    const env = { ...context.env, LOOP_DIR: dirname(loop.path), LOOP_SCRATCH: scratch };
    const onSite = async <Result extends CallOutcome>(call: (site: Site) => Promise<Result>): Promise<Result> => {
      const temporary = mkdtempSync(join(work, 'call-'));
      try {
        return await call({ context, loop, env, scratch, temporary });
      } finally {
        rmSync(temporary, { recursive: true, force: true });
      }
    };
    return {
      command: (call) => onSite((site) => runCommand(site, call)),
      work: (call) => onSite((site) => runModelPhase(site, call, carried)),
      judge: (call) => onSite((site) => runJudge(site, call)),
    };
  };
}
