import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/common/collections.js';
import { spellingLikeness } from '../src/common/similarity/likeness.js';
import { rankLookAlikes } from '../src/common/similarity/look-alikes.js';
import { readSkillFolder, type Skill } from '../src/library/folder.js';
import { duplicatesSettings } from '../src/store/settings/schema.js';
import {
  atLeast,
  atMost,
  cli,
  corpus,
  type Figure,
  hasCorpus,
  inScratchFolder,
  measureNode,
  median,
  NO_CORPUS,
} from './measure.js';
import { seededRandom } from './random.js';

interface Judged {
  score: number;
  isDuplicate: boolean;
}

/** The ranked pairs of a library, without those labelled unsure, and how many duplicates it holds. */
interface Ranking {
  pairs: Judged[];
  duplicates: number;
  inFirstHundred: number;
}

type Ranker = (skills: Skill[]) => { a: Skill; b: Skill; score: number }[];

const { threshold } = duplicatesSettings.parse({});
const LARGE_LIBRARY = 2000;

export default async function duplicates(): Promise<Figure[]> {
  return [...(await speed()), ...(hasCorpus ? quality() : NO_CORPUS)];
}

function quality(): Figure[] {
  const folder = join(corpus, 'duplicates');
  const { skills } = readSkillFolder(join(folder, 'skills'));
  const rank = labelledRanker(JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8')));
  const whole = rank(skills);

  // Each source repository is a library of its own, judged at the threshold that is best for all the others.
  const heldOut = [...readFileSync(join(folder, 'SOURCES.md'), 'utf8').matchAll(/Folders \(\d+\):(.*?)\n\n/gs)].map(
    ([, list = '']) => {
      const names = new Set(list.split(',').map((name) => name.trim()));
      const tuned = bestThreshold(rank(skills.filter(({ name }) => !names.has(name))));
      return { ranking: rank(skills.filter(({ name }) => names.has(name))), at: tuned };
    },
  );
  const random = seededRandom(1);
  const halves = Array.from({ length: 20 }, () => ({
    ranking: rank(skills.filter(() => random() < 0.5)),
    at: threshold,
  }));
  const baseline = rank(skills, byDescriptionSpelling);
  const distinct = rankLookAlikes(readSkillFolder(join(corpus, 'thinking-skills/skills')).skills);
  return [
    atLeast('F1 on the labelled set', f1([{ ranking: whole, at: threshold }]), 0.8),
    atLeast('duplicates among the first 100 pairs', (100 * whole.inFirstHundred) / whole.duplicates, 85, '%', 0),
    atLeast('F1, each source held out of the threshold', f1(heldOut), 0.72),
    atLeast('F1 on 20 random halves', f1(halves), 0.72),
    atMost(
      'duplicates found among 8 distinct skills',
      distinct.filter(({ score }) => score >= threshold).length,
      0,
      '',
      0,
    ),
    {
      name: 'baseline F1: Dice on descriptions, best threshold',
      value: f1([{ ranking: baseline, at: bestThreshold(baseline) }]).toFixed(2),
    },
  ];
}

function labelledRanker(labels: {
  groups: string[][];
  unsure: string[][];
}): (skills: Skill[], ranker?: Ranker) => Ranking {
  const key = (names: string[]): string => names.toSorted().join(' ');
  const unsure = new Set(labels.unsure.map(key));
  const labelled = new Set(labels.groups.flatMap(pairsOf).map(key));
  return (skills, ranker = rankLookAlikes) => {
    const ranked = ranker(skills).map(({ a, b, score }) => ({ pair: key([a.name, b.name]), score }));
    return {
      pairs: ranked
        .filter(({ pair }) => !unsure.has(pair))
        .map(({ pair, score }) => ({ score, isDuplicate: labelled.has(pair) })),
      duplicates: pairsOf(skills.map(({ name }) => name)).filter((pair) => labelled.has(key(pair))).length,
      inFirstHundred: ranked.slice(0, 100).filter(({ pair }) => labelled.has(pair)).length,
    };
  };
}

function byDescriptionSpelling(skills: Skill[]): ReturnType<Ranker> {
  const summary = (skill: Skill): string => skill.description || skill.body.slice(0, 200);
  return pairsOf(skills).map(([a, b]) => ({ a, b, score: spellingLikeness(summary(a), summary(b)) }));
}

function pairsOf<Item>(items: Item[]): [Item, Item][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [Item, Item] => [a, b]));
}

/** Pooled over the libraries. */
function f1(libraries: { ranking: Ranking; at: number }[]): number {
  const called = libraries.flatMap(({ ranking, at }) => ranking.pairs.filter(({ score }) => score >= at));
  const right = called.filter(({ isDuplicate }) => isDuplicate).length;
  return (2 * right) / (called.length + sum(libraries.map(({ ranking }) => ranking.duplicates)));
}

function bestThreshold(ranking: Ranking): number {
  const thresholds = Array.from({ length: 99 }, (_, index) => (index + 1) / 100);
  return thresholds.reduce((best, at) => (f1([{ ranking, at }]) > f1([{ ranking, at: best }]) ? at : best));
}

function speed(): Promise<Figure[]> {
  return inScratchFolder((home) => {
    const folder = join(home, 'skills');
    writeVariedSkills(folder);
    const runs = [1, 2, 3].map(() => measureNode([cli, 'duplicates', folder, '--json'], home));
    return [
      atMost('2,000 skills of 8 KB: time', median(runs.map(({ seconds }) => seconds)), 3, ' s'),
      atMost('2,000 skills of 8 KB: peak memory', median(runs.map(({ mebibytes }) => mebibytes)), 300, ' MiB', 0),
    ];
  });
}

/** Made-up words with a natural spread of frequencies, a subject for each skill, and every fifth skill in Chinese. */
function writeVariedSkills(folder: string): void {
  const random = seededRandom(2);
  const below = (limit: number): number => Math.floor(random() * limit);
  const spelled = (length: number, first: number, letters: number): string =>
    String.fromCharCode(...Array.from({ length }, () => first + below(letters)));
  const latin = Array.from({ length: 30_000 }, () => spelled(3 + below(7), 0x61, 26));
  const chinese = Array.from({ length: 30_000 }, () => spelled(2, 0x4e00, 3000));
  for (let index = 0; index < LARGE_LIBRARY; index++) {
    const [words, space] = index % 5 === 0 ? [chinese, ''] : [latin, ' '];
    const subject = below(words.length - 30);
    const word = (): string | undefined =>
      words[random() < 0.25 ? subject + below(30) : Math.floor(words.length ** random()) - 1];
    const sentence = (length: number): string => Array.from({ length }, word).join(space);
    const name = `${latin[subject]}-${latin[below(300)]}-${index}`;
    const body = Array.from({ length: 90 }, () => `- ${sentence(12)}.`).join('\n');
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(
      join(folder, name, 'SKILL.md'),
      `---\nname: ${name}\ndescription: ${sentence(30)}\n---\n\n# ${sentence(4)}\n\n${body}\n`,
    );
  }
}
