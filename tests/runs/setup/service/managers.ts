import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { eventually, survivors } from '../../../support/daemon.js';

/** Puts stand-ins for both managers on the sandbox's PATH, and stops what they start when the test ends. */
export function standInManagers(box) {
  for (const name of ['systemctl', 'launchctl']) {
    program(box, `bin/${name}`, `exec node '${import.meta.dirname}/stand-in.mjs' "$@"`);
  }
  onTestFinished(async () => {
    if (!existsSync(join(box.home, 'service.pid'))) return;
    const pid = Number(box.read('home/service.pid'));
    if (survivors([{ pid }]).length > 0) process.kill(pid);
    await eventually(() => survivors([{ pid }]).length === 0);
  });
}

export function program(box, path, script) {
  const file = box.write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
  return file;
}
