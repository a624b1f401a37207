import { relative } from 'node:path';
import { counted } from '../../common/text/cut.js';
import { findPairs, type Pair } from '../../curate/duplicates/pairs.js';
import { readSkillFolder, type Skill } from '../../library/folder.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';
import { typedFolder } from './folders.js';

const RUNNERS_UP = 5;

export async function duplicates(context: Context, { args }: Input<object>): Promise<Report> {
  const folder = typedFolder(context, args[0], 'skills') ?? context.paths.library;
  const { skills, problems } = readSkillFolder(folder);
  for (const { message } of problems) context.reporter.say(message);
  const { pairs, method } = await findPairs(context, skills);
  return {
    json: {
      folder,
      skills: skills.length,
      method,
      pairs: pairs.map(({ a, b, score, duplicate }) => ({
        a: a.name,
        b: b.name,
        score: Number(score.toFixed(4)),
        duplicate,
        paths: [a.path, b.path],
      })),
      problems,
    },
    text: () =>
      skills.length < 2
        ? `${folder} holds ${counted(skills.length, 'skill')}, so there is nothing to compare. A skill is a folder with a SKILL.md.`
        : describe(pairs, skills.length, folder),
  };
}

function describe(pairs: Pair<Skill>[], skillCount: number, folder: string): string {
  const found = pairs.filter(({ duplicate }) => duplicate).length;
  const rows = pairs
    .slice(0, found + RUNNERS_UP)
    .map(({ a, b, score, duplicate }) => [
      score.toFixed(2),
      duplicate ? 'yes' : 'no',
      relative(folder, a.folder) || a.name,
      relative(folder, b.folder) || b.name,
    ]);
  const summary = `${counted(found, 'likely duplicate pair')} among ${counted(skillCount, 'skill')}. Nothing was changed.`;
  return `${table(['Score', 'Duplicate', 'Skill', 'Looks like'], rows)}\n\n${summary}`;
}
