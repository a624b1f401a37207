import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NO_SKILL } from '../src/evaluate/cases/case.js';
import { lexicalRouter } from '../src/evaluate/route/lexical.js';
import { readSkillFolder, type Skill } from '../src/library/folder.js';
import { cli, corpus, type Figure, hasCorpus, inScratchFolder, measureNode, NO_CORPUS } from './measure.js';
import { seededRandom } from './random.js';

const TRIGGERS = /^#+ *(?:When to use|触发条件).*\n([\s\S]*?)(?=^#)/im;

export default async function route(): Promise<Figure[]> {
  return hasCorpus ? [...onAuthorsTriggers(), ...(await onPublicCases())] : NO_CORPUS;
}

/** The situations that skills list under "When to use" are cut out of them, and put to 20 random small libraries. */
function onAuthorsTriggers(): Figure[] {
  const { groups, unsure } = JSON.parse(readFileSync(join(corpus, 'duplicates/labels.json'), 'utf8'));
  const isAlike = (a: string, b: string): boolean =>
    a === b || [...groups, ...unsure].some((names: string[]) => names.includes(a) && names.includes(b));
  const originals = readSkillFolder(join(corpus, 'duplicates/skills')).skills;
  const prompts = originals.flatMap((skill) => triggersOf(skill).map((text) => ({ owner: skill.name, text })));
  const skills = originals.map((skill) => ({ ...skill, body: skill.body.replace(TRIGGERS, '') }));
  const random = seededRandom(1);
  const [found, declined]: [boolean[], boolean[]] = [[], []];
  for (let round = 0; round < 20; round++) {
    const library = skills.filter(() => random() < 0.1);
    const choose = lexicalRouter(library);
    for (const { owner, text } of prompts) {
      const { primary } = choose(text);
      if (library.some(({ name }) => name === owner)) found.push(isAlike(primary, owner));
      else if (!library.some(({ name }) => isAlike(name, owner))) declined.push(primary === NO_SKILL);
    }
  }
  return [
    share('prompts that reach their skill', found),
    share('prompts that get no-skill when theirs is absent', declined),
  ];
}

function triggersOf({ body }: Skill): string[] {
  const items = [...(TRIGGERS.exec(body)?.[1] ?? '').matchAll(/^(?:[-*]|\d\.) (.{15,})/gm)];
  return items.slice(0, 2).map(([, text = '']) => text);
}

function onPublicCases(): Promise<Figure[]> {
  const folder = join(corpus, 'thinking-skills');
  return inScratchFolder((home) => {
    const args = [
      'bench',
      '--offline',
      '--json',
      '--skills',
      join(folder, 'skills'),
      '--cases',
      join(folder, 'benchmarks'),
    ];
    const cases: { status: string }[] = JSON.parse(measureNode([cli, ...args], home).stdout).cases;
    const decided = cases.filter(({ status }) => status !== 'skipped');
    return [
      share(
        'thinking-skills route cases passed',
        decided.map(({ status }) => status === 'pass'),
      ),
    ];
  });
}

function share(name: string, outcomes: boolean[]): Figure {
  const right = outcomes.filter(Boolean).length;
  return { name, value: `${Math.round((100 * right) / outcomes.length)}% (${right} of ${outcomes.length})` };
}
