import { join } from 'node:path';
import { Transcript } from '../demo/transcript.js';
import { HOUR_MS } from '../src/common/time.js';
import { atMost, cli, type Figure, inScratchFolder, measureNode } from './measure.js';

/** Each gives the conversations of one project, at a share of its full size. */
const SHAPES: Record<string, (share: number) => Transcript[]> = {
  '300 conversations of 400 steps': (share) => times(300, (index) => work(begin(index), index, 40 * share, 1)),
  '2,000 distinct errors': (share) =>
    times(300, (index) => {
      const talk = begin(index);
      for (let turn = 0; turn < 20 * share; turn++)
        stumble(talk.prompt(`see to ${word(turn)}`), 100 * turn + (index % 100));
      return talk;
    }),
  'one conversation of 50,000 steps': (share) =>
    times(4, (index) => work(begin(index), index, index === 0 ? 5000 * share : 40, 1)),
  'one request of 50,000 steps': (share) =>
    times(4, (index) => work(begin(index), index, index === 0 ? 5000 * share : 40, Infinity)),
};

/** The CPU time of a first night, up to its requests to the model. Four times the input may take six times as long. */
export default async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [small, large] = [await night(shape(0.25)), await night(shape(1))];
    figures.push(atMost(`${name}, ${large.toFixed(1)} s, against a quarter`, large / small, 6, ' ×', 1));
  }
  return figures;
}

function night(talks: Transcript[]): Promise<number> {
  return inScratchFolder((home) => {
    for (const talk of talks) talk.save(join(home, '.claude/projects'));
    return measureNode([cli, '--now', '--dry-run', '--writer', 'claude'], home).cpuSeconds;
  });
}

function begin(index: number): Transcript {
  return new Transcript({ id: `talk-${index}`, at: Date.parse('2026-01-01') + index * HOUR_MS, cwd: '/home/dev/shop' });
}

/** Rounds of ten steps, with a prompt before every so many. */
function work(talk: Transcript, index: number, rounds: number, roundsEach: number): Transcript {
  for (let round = 0; round < rounds; round++) {
    const [own, shared] = [word(index * 5000 + round), word((index * 7 + round) % 400)];
    if (round % roundsEach === 0) talk.prompt(`please look at ${shared} and ${own}`);
    talk.run(`grep -rn ${own} src`).edit(`src/${shared}.ts`).edit(`src/parts/${own}.ts`);
    stumble(talk, (index + round) % 30);
    talk.run(`npm run ${shared}`).run('git status').run(`git commit -m ${own}`).run('make lint');
  }
  return talk;
}

function stumble(talk: Transcript, error: number): void {
  const name = word(error);
  talk.fail(`make ${name}`, `error: ${name} was never prepared`).run(`./prepare-${name}.sh`).run(`make ${name}`);
}

function word(number: number): string {
  return [...String(number + 100)].map((digit) => `${'bdfgklmnpr'[Number(digit)]}o`).join('');
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
