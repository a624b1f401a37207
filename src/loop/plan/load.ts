import { statSync } from 'node:fs';
import { parse } from 'node:path';
import { UsageError } from '../../common/errors.js';
import { readTextIfPresent } from '../../common/files.js';
import { resolvePath } from '../../common/paths.js';
import { digest } from '../../common/text/hash.js';
import type { Context } from '../../store/context.js';
import { parseCheckedYaml } from '../../store/settings/checked-yaml.js';
import { crossCheck } from './cross-check.js';
import { loopSchema, type Plan } from './format.js';
import { type LoopSkill, skillFinder } from './skills.js';

export interface LoopFile {
  name: string;
  path: string;
  /** Where its phases run. */
  cwd: string;
  plan: Plan;
  /** Of the plan, so comments and layout do not count. */
  digest: string;
  /** Read once, so a phase that edits a skill does not change the run. */
  skills: Map<string, LoopSkill>;
}

/** Reads and checks a loop file. Its mistakes are thrown together, each with its line. */
export function loadLoop(context: Context, file: string, cwd: string): LoopFile {
  const path = resolvePath(file, context.paths.home, cwd);
  const text = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? undefined : readTextIfPresent(path);
  if (text === undefined) throw new UsageError(`There is no file at ${path}. Give the path of a loop's YAML file.`);
  const findSkill = skillFinder(context, path, cwd);
  const skills = new Map<string, LoopSkill>();
  const skillMistake = (name: string): string | undefined => {
    const skill = findSkill(name);
    if (!skill) return `unknown skill "${name}"; install it, or put it beside this file, in skills/<name>/SKILL.md`;
    if (skill.status === 'draft') return `"${name}" is a draft; publish it with \`harvest accept ${skill.name}\``;
    skills.set(name, skill);
    return undefined;
  };
  const plan = parseCheckedYaml(text, loopSchema, file, (data) => crossCheck(data, skillMistake));
  return { name: plan.name ?? parse(path).name, path, cwd, plan, digest: digest(JSON.stringify(plan)), skills };
}
