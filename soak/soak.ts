import assert from 'node:assert/strict';
import { join } from 'node:path';
import { median } from '../bench/measure.js';
import { tally } from '../src/common/collections.js';
import { eventsOfKind } from '../src/store/conversations.js';
import { integrityProblem } from '../src/store/integrity.js';
import { descendants, survivors } from '../tests/support/daemon.js';
import { FATAL, PASSING } from './faults.js';
import { World } from './world.js';

const MAX_GROWTH_MIB = 8;

/** A cycle is: the logs grow, perhaps something goes wrong, and a harvest succeeds. */
export async function soak(cycles: number, hasOwnDisk: boolean): Promise<void> {
  console.log(`${cycles} cycles. The full disk is ${hasOwnDisk ? 'a 64 MB tmpfs' : 'a file-size limit of 0'}.`);
  const world = new World(hasOwnDisk);
  await world.open();
  try {
    const memory = await runCycles(world, cycles);
    world.finishLine();
    // The first may have begun before the line was whole.
    for (let run = 0; run < 2; run++) await world.harvestEnds('succeededAt');
    await checkStop(world);
    await checkNothingLost(world);
    checkMemory(memory);
    console.log('Passed.');
  } catch (error) {
    console.log((await world.box.harvest(['logs', '-n', '30'])).stdout);
    throw error;
  } finally {
    await world.close();
  }
}

/** Gives the memory of the last daemon after each of its cycles. */
async function runCycles(world: World, cycles: number): Promise<number[]> {
  const every = Math.min(5, Math.floor(cycles / 10));
  const [fatal, passing] = [Object.entries(FATAL), Object.entries(PASSING)];
  const fatalCount = Math.max(fatal.length, Math.floor(cycles / every / 4));
  const met: string[] = [];
  let memory: number[] = [];
  for (let cycle = 1; cycle <= cycles; cycle++) {
    world.grow(cycle);
    const faults = met.length < fatalCount ? fatal : passing;
    const [name, fault] = (cycle % every === 0 && faults[met.length % faults.length]) || [];
    await fault?.(world, cycle);
    await world.harvestEnds('succeededAt');
    if (name && faults === fatal) memory = [];
    memory.push(world.mebibytes());
    if (name) met.push(name);
    if (name) console.log(`${String(cycle).padStart(4)}  ${memory.at(-1)?.toFixed(0)} MiB  survived ${name}`);
  }
  for (const [name, count] of tally(met)) console.log(`${count} × ${name}`);
  return memory;
}

async function checkStop({ daemon }: World): Promise<void> {
  const [family, started] = [descendants(daemon.pid), performance.now()];
  daemon.kill('SIGTERM');
  assert.equal((await daemon).exitCode, 0);
  const seconds = (performance.now() - started) / 1000;
  assert.ok(seconds < 5, `SIGTERM took ${seconds} s`);
  assert.deepEqual(survivors(family), []);
  console.log(`SIGTERM: status 0 in ${seconds.toFixed(2)} s, no child left.`);
}

async function checkNothingLost({ box, written, jobs, forgotten, api }: World): Promise<void> {
  const { db } = await box.context();
  assert.equal(integrityProblem(db), undefined);
  assert.deepEqual(
    { prompts: eventsOfKind(db, 'prompt').length, commands: eventsOfKind(db, 'command').length },
    written,
  );

  const candidates = async (env: object): Promise<string[]> =>
    (await box.json(['scan'], { env })).candidates
      .map(({ title, occurrences }: { title: string; occurrences: number }) => `${occurrences} ${title}`)
      .sort();
  box.write('fresh/config.yaml', JSON.stringify({ projects: { exclude: forgotten } }));
  assert.deepEqual(await candidates({}), await candidates({ HARVEST_HOME: join(box.root, 'fresh') }));

  const { skills } = await box.json(['list']);
  const names = skills.flatMap(({ name, builtIn }: { name: string; builtIn: boolean }) => (builtIn ? [] : name));
  assert.deepEqual(names.sort(), jobs.map((job) => `${job}-run`).sort());
  console.log(
    `${written.prompts} prompts and ${written.commands} commands, each stored once; the candidates of a fresh scan.`,
  );
  console.log(`${jobs.length} jobs, one skill each, from ${api.requests.length} requests.`);
}

function checkMemory(memory: number[]): void {
  const quarter = Math.ceil(memory.length / 4);
  const [early, late] = [median(memory.slice(0, quarter)), median(memory.slice(-quarter))];
  console.log(`Memory over the last ${memory.length} cycles: ${early.toFixed(1)} MiB, then ${late.toFixed(1)} MiB.`);
  assert.ok(late - early < MAX_GROWTH_MIB, 'Memory grows.');
}
