import assert from 'node:assert/strict';
import { join } from 'node:path';
import { median } from '../bench/measure.js';
import { tally } from '../src/common/collections.js';
import { readLibrary } from '../src/library/library.js';
import { eventsOfKind } from '../src/store/conversations.js';
import { integrityProblem } from '../src/store/database.js';
import { listLessons } from '../src/store/lessons.js';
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
  const context = await box.context();
  const { db } = context;
  assert.equal(integrityProblem(db), undefined);
  assert.deepEqual(
    { prompts: eventsOfKind(db, 'prompt').length, commands: eventsOfKind(db, 'command').length },
    written,
  );

  // The model words a lesson otherwise than counting does, so they are compared by what they rest on.
  const lessons = async (env: object): Promise<string[]> =>
    (await box.json(['scan'], { env })).candidates
      .map(({ project, kind, occurrences, conversations }: Record<string, unknown>) =>
        [project, kind, occurrences, conversations].join(' '),
      )
      .sort();
  box.write('fresh/config.yaml', JSON.stringify({ projects: { exclude: forgotten } }));
  const fresh = await lessons({ HARVEST_HOME: join(box.root, 'fresh') });
  assert.equal(fresh.length, 2 * jobs.length);
  assert.deepEqual(await lessons({}), fresh);

  const skills = readLibrary(context).skills.filter(({ builtIn }) => !builtIn);
  assert.deepEqual(
    skills.map(({ name, status }) => `${name} ${status}`).sort(),
    jobs.flatMap((job) => [`${job}-lessons active`, `${job}-run active`]).sort(),
  );
  const tags = skills.flatMap(({ text }) => [...text.matchAll(/<!-- lesson (\w+)/g)].map(([, id]) => id));
  const stored = listLessons(db).map(({ id }) => id);
  assert.deepEqual(tags.sort(), stored.sort());
  console.log(`${written.prompts} prompts and ${written.commands} commands, each stored once.`);
  console.log(`${fresh.length} lessons, as in a fresh scan, each on one line, from ${api.requests.length} requests.`);
}

function checkMemory(memory: number[]): void {
  const quarter = Math.ceil(memory.length / 4);
  const [early, late] = [median(memory.slice(0, quarter)), median(memory.slice(-quarter))];
  console.log(`Memory over the last ${memory.length} cycles: ${early.toFixed(1)} MiB, then ${late.toFixed(1)} MiB.`);
  assert.ok(late - early < MAX_GROWTH_MIB, 'Memory grows.');
}
