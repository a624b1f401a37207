import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Supervised, type SuperviseOptions, supervise } from './supervise.js';

/** Runs `claude` in an empty folder, where no project's settings can change the account or add to the request. */
export async function runClaude(
  claude: string,
  args: string[],
  options: Omit<SuperviseOptions, 'cwd'>,
): Promise<Supervised> {
  const cwd = mkdtempSync(join(tmpdir(), 'harvest-'));
  try {
    return await supervise(claude, args, { ...options, cwd });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
