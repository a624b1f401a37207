import { join } from 'node:path';
import { Transcript } from '../demo/transcript.js';
import { writeWhole } from '../src/common/files.js';
import { HOUR_MS } from '../src/common/time.js';
import {
  atMost,
  cli,
  type Figure,
  hasCorpus,
  inScratchFolder,
  type Measured,
  measureNode,
  middleOf,
  NO_CORPUS,
} from './measure.js';
import { multiplyCorpus } from './multiply.js';

const SET = 'context-evaluator';
const ROUNDS = 3;
const [FEW, MANY] = [300, 3000];

/** A night with one new conversation, with lessons published and no model. */
export default async function measure(): Promise<Figure[]> {
  return [...(hasCorpus ? await inScratchFolder(oneProject) : NO_CORPUS), ...(await inScratchFolder(manyFolders))];
}

function oneProject(home: string): Figure[] {
  const logs = join(home, '.claude/projects');
  // Each copy is a year older, and an old conversation is not counted. So the new ones are kept back from the first.
  const [newest, files] = [multiplyCorpus(logs, SET), multiplyCorpus(logs, SET, 2 * ROUNDS)];
  const add = (count: number): void => {
    for (let added = 0; added < count; added++) files.next();
  };
  add(FEW);
  const first = measureNode([cli, 'scan'], home);
  const small = laterNight(home, () => newest.next());
  add(MANY - FEW);
  const large = laterNight(home, () => newest.next());
  const share = (name: string, key: 'seconds' | 'cpuSeconds'): Figure =>
    atMost(`${name}, ${small[key].toFixed(2)} s of ${first[key].toFixed(2)} s`, small[key] / first[key], 0.4, ' ×');
  return [
    share('among 300, against their first scan', 'seconds'),
    share('the same, CPU', 'cpuSeconds'),
    ...costs('among 3,000', large),
  ];
}

/** Made-up conversations in ten projects, a third of them in worktrees of their own. */
function manyFolders(home: string): Figure[] {
  let index = 0;
  const add = (): void => {
    const cwd = `/home/dev/project-${index % 10}x${index % 3 ? '' : `/.claude/worktrees/w${index}`}`;
    const talk = new Transcript({ id: `talk-${index}`, at: Date.now() - ((MANY + 9 - index) * HOUR_MS) / 2, cwd });
    for (let turn = 0; turn < 10; turn++) {
      const name = `part${index}x${turn}`;
      talk.prompt(`${name} needs ${turn} more`).run(`grep -rn ${name} src`).edit(`src/parts/${name}.ts`);
      talk.run('git status').reply(`Changed ${name}.`);
    }
    talk.save(join(home, '.claude/projects'));
    index++;
  };
  while (index < MANY) add();
  // A rendering, which has to be told from the others by its content, and an exclusion to check.
  writeWhole(join(home, '.claude/raw/conversations/talk.md'), '## User\nhello there\n## Assistant\nHello.\n');
  writeWhole(join(home, 'state/config.yaml'), 'projects: {exclude: [~/clients]}\n');
  return costs('among 3,000 in 1,000 worktrees', laterNight(home, add));
}

function laterNight(home: string, addOne: () => void): Measured {
  const night = (): Measured => measureNode([cli, '--now', '--writer', 'offline'], home);
  night();
  measureNode([cli, 'accept', '--all'], home);
  return middleOf(
    Array.from({ length: ROUNDS }, () => {
      addOne();
      return night();
    }),
  );
}

function costs(name: string, { cpuSeconds, mebibytes }: Measured): Figure[] {
  return [atMost(`${name}, CPU`, cpuSeconds, 5, ' s'), atMost('the same, peak memory', mebibytes, 250, ' MiB', 0)];
}
