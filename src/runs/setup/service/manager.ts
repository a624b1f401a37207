import { execa } from 'execa';
import { HarvestError } from '../../../common/errors.js';
import type { Context } from '../../../store/context.js';

export type ManagerName = 'launchd' | 'systemd';

/** What a service runs, in terms that suit any manager. */
export interface Definition {
  command: string[];
  env: Record<string, string>;
  /** Where a manager with no journal puts the daemon's stderr. */
  errorFile: string;
}

export type ManagerContext = Pick<Context, 'env' | 'paths'>;

export interface Manager {
  readonly name: ManagerName;
  /** What to know once it is installed. */
  readonly advice: string;
  /** What stands before the launcher in the command. */
  readonly shell: string[];
  /** The package's launcher, for a file that is printed before any install. */
  readonly launcher: string;
  file(place: ManagerContext): string;
  render(definition: Definition): string;
  /** Where to read why the daemon did not start. */
  startupLog(definition: Definition): string;
  /** Throws when this person has no running manager. */
  probe(place: ManagerContext): Promise<void>;
  /** Now and at every login. */
  start(place: ManagerContext): Promise<void>;
  /** Throws when the service was not there. */
  stop(place: ManagerContext): Promise<void>;
}

const TIMEOUT_MS = 30_000;

export async function control({ env }: ManagerContext, program: string, ...args: string[]): Promise<void> {
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: TIMEOUT_MS } as const;
  const { failed, code, stderr, exitCode } = await execa(program, args, options);
  if (code === 'ENOENT') throw new HarvestError(`${program} is not on PATH.`);
  const cause = stderr?.trim() || (exitCode === undefined ? 'no answer' : `exit status ${exitCode}`);
  if (failed) throw new HarvestError(`"${program} ${args.join(' ')}" failed: ${cause.replace(/\.$/, '')}.`);
}
