import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { build, parse } from 'plist';
import { HarvestError } from '../../../common/errors.js';
import { packageFile } from '../../../common/files.js';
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

const LABEL = 'local.skill-harvester';
const DOMAIN = `gui/${process.getuid?.()}`;
const BOOTSTRAP_TRIES = 5;

export const launchd: Manager = {
  name: 'launchd',
  advice:
    'A sleeping Mac runs the night when it wakes. To wake it on time: sudo pmset repeat wakeorpoweron MTWRFSU 03:29:30',
  // Login Items names the service after its first argument.
  shell: [],
  launcher: packageFile('launchd/skill-harvester'),
  file: ({ paths }) => join(paths.home, 'Library', 'LaunchAgents', `${LABEL}.plist`),
  render({ command, env, errorFile }) {
    const template = parse(readFileSync(packageFile(`launchd/${LABEL}.plist`), 'utf8')) as object;
    return `${build({ ...template, ProgramArguments: command, EnvironmentVariables: env, StandardErrorPath: errorFile })}\n`;
  },
  startupLog: ({ errorFile }) => errorFile,
  probe: (place) => control(place, 'launchctl', 'print', DOMAIN),
  async start(place) {
    await control(place, 'launchctl', 'enable', `${DOMAIN}/${LABEL}`);
    // `bootout` returns before the old job has gone, and until then `bootstrap` fails with error 5.
    for (let tries = 1; ; tries++) {
      try {
        return await control(place, 'launchctl', 'bootstrap', DOMAIN, this.file(place));
      } catch (error) {
        if (tries === BOOTSTRAP_TRIES) throw error;
        await sleep(1000);
      }
    }
  },
  stop: (place) => control(place, 'launchctl', 'bootout', `${DOMAIN}/${LABEL}`),
};

const UNIT = 'skill-harvester.service';

export const systemd: Manager = {
  name: 'systemd',
  advice: 'It runs while you are logged in. To run it when you are not: loginctl enable-linger',
  // systemd refuses a program whose path has a quote or a backslash.
  shell: ['/bin/sh'],
  launcher: packageFile('systemd/start.sh'),
  // The manager never sees the shell's XDG_CONFIG_HOME.
  file: ({ paths }) => join(paths.home, '.config', 'systemd', 'user', UNIT),
  render({ command, env }) {
    const lines = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`);
    const values: Record<string, string> = {
      // `$` is special in a command, and not in `Environment=`.
      command: command.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' '),
      environment: lines.join('\n'),
    };
    const template = readFileSync(packageFile(`systemd/${UNIT}`), 'utf8');
    return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');
  },
  startupLog: () => `journalctl --user -u ${UNIT}`,
  probe: (place) => systemctl(place, 'daemon-reload'),
  async start(place) {
    // For a manager with an XDG_CONFIG_HOME of its own. Where it already looks, this does nothing.
    await systemctl(place, 'link', this.file(place));
    await systemctl(place, 'daemon-reload');
    await systemctl(place, 'enable', '--now', UNIT);
  },
  stop: (place) => systemctl(place, 'disable', '--now', UNIT),
};

export async function control({ env }: ManagerContext, program: string, ...args: string[]): Promise<void> {
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: TIMEOUT_MS } as const;
  const { failed, code, stderr, exitCode } = await execa(program, args, options);
  if (code === 'ENOENT') throw new HarvestError(`${program} is not on PATH.`);
  const cause = stderr?.trim() || (exitCode === undefined ? 'no answer' : `exit status ${exitCode}`);
  if (failed) throw new HarvestError(`"${program} ${args.join(' ')}" failed: ${cause.replace(/\.$/, '')}.`);
}

function systemctl(place: ManagerContext, ...args: string[]): Promise<void> {
  return control(place, 'systemctl', '--user', ...args);
}

function quoted(word: string): string {
  return /^[\w/.=:@+-]+$/.test(word) ? word : `"${word.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%')}"`;
}
