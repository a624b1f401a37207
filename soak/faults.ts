import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendants, eventually, survivors } from '../tests/support/daemon.js';
import { PATIENCE_MS, type World } from './world.js';

type Fault = (world: World, cycle: number) => Promise<void>;

/** These end the daemon, so they come early and leave a long life whose memory can be judged. */
export const FATAL: Record<string, Fault> = {
  'kill -9 of the daemon, during a model call': async (world) => {
    await world.hangACall();
    await killAndRestart(world);
  },
  'kill -9 of the daemon, at any moment': async (world, cycle) => {
    world.addJob();
    await sleep((cycle * 379) % 4000);
    await killAndRestart(world);
  },
};

export const PASSING: Record<string, Fault> = {
  'kill -9 of a run, during a model call': async (world) => {
    await world.hangACall();
    const family = descendants(world.daemon.pid);
    const failed = world.harvestEnds('failedAt');
    for (const { pid } of family.filter(({ parent }) => parent === world.daemon.pid)) killIfAlive(pid);
    world.mood = 'well';
    assert.match((await failed).error ?? '', /SIGKILL/);
    await eventually(() => survivors(family).length === 0, 10_000);
  },
  'SIGSTOP across due times': async (world) => {
    world.daemon.kill('SIGSTOP');
    world.addJob();
    await sleep(4000);
    world.daemon.kill('SIGCONT');
  },
  'a full disk': async (world) => {
    let said = '';
    const listen = (chunk: Buffer): void => {
      said += chunk;
    };
    world.daemon.stderr.on('data', listen);
    const free = fillDisk(world);
    world.addJob();
    await eventually(() => said.includes('error:'), PATIENCE_MS);
    await sleep(4000);
    free();
    world.daemon.stderr.off('data', listen);
  },
  'a hung claude': async (world) => {
    await world.hangACall();
    const family = descendants(world.daemon.pid);
    assert.match((await world.harvestEnds('failedAt')).error ?? '', /timed out/);
    world.mood = 'well';
    await eventually(() => survivors(family).length === 0, 10_000);
  },
  'harvest forget beside it': async (world) => {
    world.addJob();
    await eventually(() => existsSync(join(world.box.library, `${world.jobs.at(-1)}-run`)), PATIENCE_MS);
    await world.forgetLastJob();
  },
  'an expired login': async (world) => {
    world.mood = 'expired';
    world.addJob();
    assert.match((await world.harvestEnds('failedAt')).error ?? '', /login has expired/);
    assert.equal((await world.box.json(['status'])).healthy, false);
    world.mood = 'well';
  },
};

async function killAndRestart(world: World): Promise<void> {
  const family = descendants(world.daemon.pid);
  world.daemon.kill('SIGKILL');
  await world.daemon;
  await eventually(() => survivors(family).length === 0, 10_000);
  world.mood = 'well';
  await world.start();
}

/** Gives the function that frees it again. */
function fillDisk({ hasOwnDisk, box, daemon }: World): () => void {
  if (!hasOwnDisk) {
    const limit = (bytes: string): void => void execFileSync('prlimit', [`--pid=${daemon.pid}`, `--fsize=${bytes}:`]);
    limit('0');
    return () => limit('unlimited');
  }
  const filler = join(box.state, 'filler');
  assert.throws(() => writeFileSync(filler, Buffer.alloc(65 * 2 ** 20)), { code: 'ENOSPC' });
  return () => rmSync(filler);
}

function killIfAlive(pid: number): void {
  if (survivors([{ pid }]).length > 0) process.kill(pid, 'SIGKILL');
}
