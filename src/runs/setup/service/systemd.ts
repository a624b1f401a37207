import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../../common/files.js';
import { control, type Manager, type ManagerContext } from './manager.js';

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

function systemctl(place: ManagerContext, ...args: string[]): Promise<void> {
  return control(place, 'systemctl', '--user', ...args);
}

function quoted(word: string): string {
  return /^[\w/.=:@+-]+$/.test(word) ? word : `"${word.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%')}"`;
}
