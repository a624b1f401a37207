import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build, parse } from 'plist';
import { packageFile } from '../../../common/files.js';
import { control, type Manager } from './manager.js';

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
