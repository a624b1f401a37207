import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { uniqueBy } from '../common/collections.js';
import { isInside, readJson } from '../common/files.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import { entriesOf, readCommandFolder, readSkillFolder, type Skill } from './folder.js';
import { readManifest } from './manifest.js';

export interface InstalledSkill extends Skill {
  kind: 'skill' | 'command';
  source: 'personal' | 'plugin' | 'project';
  /** As Claude Code lists it: `name`, or `plugin:name`. */
  listedAs: string;
  /** Null when it loads in every project. */
  project: string | null;
}

const installation = z.object({ installPath: z.string(), projectPath: z.string().optional() });
const pluginRegister = z.object({
  plugins: z.record(z.string(), z.union([z.array(installation), installation.transform((one) => [one])])),
});
const pluginSwitches = z.object({ enabledPlugins: z.record(z.string(), z.unknown()) });

/** The skills and slash commands that Claude Code finds outside the library: personal, in plugins and in projects. */
export function installedSkills(context: Context): InstalledSkill[] {
  const { claudeDir, library, replaces = [] } = context.paths;
  const projectOf = new Map(
    listProjects(context.db).flatMap(({ name, folders }) => folders.map((folder) => [folder, name] as const)),
  );
  const ours = [library, ...replaces].map((folder) => (existsSync(folder) ? realpathSync(folder) : folder));
  const found = [
    ...skillsUnder(claudeDir, 'personal', null),
    ...pluginSkills(context, projectOf),
    ...[...projectOf]
      .filter(([folder]) => folder && join(folder, '.claude') !== claudeDir)
      .flatMap(([folder, project]) => skillsUnder(join(folder, '.claude'), 'project', project)),
  ];
  // Each worktree of a project holds the same skills.
  return uniqueBy(
    found.filter(({ path }) => !ours.some((folder) => isInside(realpathSync(path), folder))),
    ({ project, listedAs }) => `${project}\n${listedAs}`,
  );
}

/** By id, such as `auto@skills-dir`. */
export function pluginsSwitchedOff(claudeDir: string): string[] {
  const switches = readJson(join(claudeDir, 'settings.json'), pluginSwitches)?.enabledPlugins ?? {};
  return Object.keys(switches).filter((id) => switches[id] === false);
}

function pluginSkills({ paths: { claudeDir, library } }: Context, projectOf: Map<string, string>): InstalledSkill[] {
  const register = readJson(join(claudeDir, 'plugins', 'installed_plugins.json'), pluginRegister)?.plugins ?? {};
  const off = pluginsSwitchedOff(claudeDir);
  const plugins: { id: string; installPath: string; projectPath?: string }[] = [
    ...Object.entries(register).flatMap(([id, installations]) => installations.map((one) => ({ id, ...one }))),
    ...entriesOf(join(claudeDir, 'skills'))
      .map((name) => ({ id: `${name}@skills-dir`, installPath: join(claudeDir, 'skills', name) }))
      .filter(({ installPath }) => installPath !== library && existsSync(join(installPath, '.claude-plugin'))),
  ];
  return plugins
    .filter(({ id }) => !off.includes(id))
    .flatMap(({ id, installPath, projectPath }) => {
      const manifest = readManifest(installPath);
      const project = projectPath ? (projectOf.get(projectPath) ?? projectPath) : null;
      const named = (manifest?.skills ?? []).map((path) => resolve(installPath, path));
      return skillsUnder(installPath, 'plugin', project, named).map((skill) => ({
        ...skill,
        listedAs: `${manifest?.name ?? id.split('@')[0]}:${skill.listedAs}`,
      }));
    });
}

function skillsUnder(
  root: string,
  source: InstalledSkill['source'],
  project: string | null,
  moreFolders: string[] = [],
): InstalledSkill[] {
  const as = (kind: InstalledSkill['kind'], skill: Skill): InstalledSkill => {
    const { name } = skill.frontmatter;
    const isRenamed = source === 'plugin' && kind === 'skill' && typeof name === 'string';
    return { ...skill, kind, source, project, listedAs: isRenamed ? name : skill.name };
  };
  return [
    ...[join(root, 'skills'), ...moreFolders]
      .flatMap((folder) => readSkillFolder(folder, 1).skills)
      .map((skill) => as('skill', skill)),
    ...readCommandFolder(join(root, 'commands')).skills.map((skill) => as('command', skill)),
  ];
}
