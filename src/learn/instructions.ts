import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../common/files.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import type { Instructions } from './mine/readiness.js';

const FILES = ['CLAUDE.md', 'AGENTS.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const SKILL_PLACES = ['skills', 'commands', 'plugins'];

/** What the agent is told anyway, in the person's instruction files and in others' skills and commands. */
export async function standingInstructions(context: Context): Promise<Instructions[]> {
  const { claudeDir } = context.paths;
  const roots = rootsOf(context);
  const files = instructionFiles(context, roots);
  const holders = [claudeDir, ...roots.map(({ folder }) => join(folder, '.claude'))];
  if (!holders.some((holder) => SKILL_PLACES.some((place) => existsSync(join(holder, place))))) return files;
  const { installedSkills } = await import('../library/installed.js');
  const skills = installedSkills(context).map(({ listedAs, kind, project, body }) => ({
    name: `The ${kind} ${listedAs}`,
    project,
    text: body,
  }));
  return [...files, ...skills];
}

export function instructionFiles(context: Context, roots = rootsOf(context)): (Instructions & { path: string })[] {
  return [
    { name: '~/.claude/CLAUDE.md', project: null, path: join(context.paths.claudeDir, 'CLAUDE.md') },
    ...roots.flatMap(({ project, folder }) => FILES.map((name) => ({ name, project, path: join(folder, name) }))),
  ].flatMap((file) => {
    const text = readIfAllowed(file.path);
    return text ? [{ ...file, text }] : [];
  });
}

function rootsOf({ db }: Context): { project: string; folder: string }[] {
  return listProjects(db).flatMap(({ name, folders }) => {
    const folder = folders.find((each) => each && existsSync(each));
    return folder ? [{ project: name, folder }] : [];
  });
}

// macOS shields some folders from services, and a candidate too many is better than no scan.
function readIfAllowed(path: string): string | undefined {
  try {
    return readTextIfPresent(path);
  } catch {
    return undefined;
  }
}
