import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { takeWithin, uniqueBy } from '../common/collections.js';
import { orNothing } from '../common/errors.js';
import { isInside, readTextIfPresent } from '../common/files.js';
import { proseOf } from '../common/markdown.js';
import { resolvePath } from '../common/paths.js';
import { cut } from '../common/text/cut.js';
import { installedSkills } from '../library/installed.js';
import { isPublished, readLibrary } from '../library/library.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';

/** A file that Claude Code puts before the agent anyway. */
export interface InstructionFile {
  name: string;
  path: string;
  /** Null when it holds in every project. */
  project: string | null;
  text: string;
}

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
/** Claude Code follows imports this deep. */
const MAX_IMPORT_DEPTH = 5;
const SKILLS_SHARE = 0.25;

/** `CLAUDE.md` with its imports, rules, the agent's own memory, and `AGENTS.md` where there is no `CLAUDE.md`. */
export function instructionFiles({ db, paths: { claudeDir, home } }: Context, only?: string | null): InstructionFile[] {
  const read = (path: string, project: string | null, root: string, depth = 0): InstructionFile[] => {
    // macOS shields some folders from services, and a lesson too many is better than no night.
    const text = orNothing(() => readTextIfPresent(path));
    if (!text) return [];
    const name = isInside(path, root) && root !== home ? relative(root, path) : path.replace(home, '~');
    const imports = depth < MAX_IMPORT_DEPTH ? [...proseOf(text).matchAll(/(?<!\S)@([\w~./-]*\w)/g)] : [];
    const imported = imports.flatMap(([, target = '']) =>
      read(resolvePath(target, home, dirname(path)), project, root, depth + 1),
    );
    return [{ name, path, project, text }, ...imported];
  };
  const personal = [join(claudeDir, 'CLAUDE.md'), ...rulesIn(claudeDir)].flatMap((path) => read(path, null, home));
  const ofProjects = listProjects(db).flatMap(({ name, folders }) => {
    const root =
      only === undefined || only === name ? folders.find((folder) => folder && existsSync(folder)) : undefined;
    if (!root) return [];
    const own = CLAUDE_FILES.map((file) => join(root, file));
    const agents = own.slice(0, 2).some(existsSync) ? [] : [join(root, 'AGENTS.md')];
    const memory = join(claudeDir, 'projects', root.replace(/[^a-zA-Z0-9]/g, '-'), 'memory', 'MEMORY.md');
    return [...own, ...agents, ...rulesIn(join(root, '.claude')), memory].flatMap((path) => read(path, name, root));
  });
  return uniqueBy([...personal, ...ofProjects], ({ project, path }) => `${project} ${realpathSync(path)}`);
}

/** For a model, in about `room` characters: the instruction files, and the names of the skills that load in the project. */
export function alreadyTold(context: Context, project: string | null, room: number): string {
  const skills = [
    ...readLibrary(context).skills.filter((skill) => isPublished(skill) && !skill.builtIn && skill.kind !== 'lessons'),
    ...installedSkills(context),
  ]
    .filter((skill) => skill.project === null || skill.project === project)
    .sort((a, b) => Number(b.project !== null) - Number(a.project !== null));
  const each = (SKILLS_SHARE * room) / skills.length;
  const listing = cut(
    skills
      .map(({ name, description }) => cut(`skill ${name}: ${description}`, Math.max(each, name.length + 8)))
      .join('\n'),
    SKILLS_SHARE * room,
  );
  const files = instructionFiles(context, project).sort((a, b) => a.text.length - b.text.length);
  let left = room - listing.length;
  const texts = files.map(({ name, text }, index) => {
    const shown = `# ${name}\n${fitted(text, left / (files.length - index))}`;
    left -= shown.length;
    return shown;
  });
  return [...texts, listing].filter(Boolean).join('\n');
}

/** Of a file that is too long, the lines that hold code come first, as they are the ones that a lesson would repeat. */
function fitted(text: string, room: number): string {
  const lines = text
    .split('\n')
    .map((line) => cut(line.trim(), 240))
    .filter(Boolean);
  const ranked = lines.toSorted((a, b) => Number(b.includes('`')) - Number(a.includes('`')));
  const kept = new Set(takeWithin(ranked, room, (line) => line.length + 1));
  return lines.filter((line) => kept.delete(line)).join('\n');
}

function rulesIn(folder: string): string[] {
  const rules = join(folder, 'rules');
  const names = orNothing(() => readdirSync(rules, { recursive: true, encoding: 'utf8' })) ?? [];
  return names
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => join(rules, name));
}
