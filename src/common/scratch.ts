import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder for private text. It goes when this process does, even if that is killed. */
export function scratchFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), 'harvest-'));
  // The shell's input ends when we do. In a group of its own, it outlives a Ctrl-C.
  const sweeper = spawn('/bin/sh', ['-c', 'read -r _; rm -rf "$0"', path], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
  });
  return {
    path,
    remove(): void {
      rmSync(path, { recursive: true, force: true });
      sweeper.stdin.end();
    },
  };
}
