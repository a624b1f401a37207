import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { claudeBin, hasClaude } from '../tests/support/real-claude.js';
import { soak } from './soak.js';

// `npm run soak -- --cycles 40`. It needs `npm run build`, and the Claude Code binary that `.ci/run` installs.
const { values } = parseArgs({
  options: { cycles: { type: 'string', default: '200' }, 'own-mounts': { type: 'boolean', default: false } },
});
const cycles = Number(values.cycles);
if (!Number.isInteger(cycles) || cycles < 20) throw new Error('--cycles takes a whole number, at least 20.');
if (!hasClaude) throw new Error(`${claudeBin} is missing. Run .ci/run, which installs it.`);

// A mount namespace of our own lets us fill a real file system, a small one that nobody else sees.
const UNSHARE = ['--map-root-user', '--mount'];
if (!values['own-mounts'] && spawnSync('unshare', [...UNSHARE, 'true']).status === 0) {
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1), '--own-mounts'];
  process.exitCode = spawnSync('unshare', [...UNSHARE, ...again], { stdio: 'inherit' }).status ?? 1;
} else {
  await soak(cycles, values['own-mounts']);
}
