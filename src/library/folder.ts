import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, messageOf } from '../common/errors.js';
import { parseSkillFile, type SkillFile } from './skill-file.js';

export interface Skill extends SkillFile {
  /** Its folder's name; for a slash command, its file's. */
  name: string;
  folder: string;
  /** Its SKILL.md. */
  path: string;
  /** The whole file, with its byte-order mark and line ends. */
  text: string;
  /** The copies that a sync has left in its folder, of any file. */
  conflicted: string[];
}

export interface LibraryProblem {
  path: string;
  message: string;
}

export interface SkillFolder {
  /** In order of path. One with broken frontmatter is here, with `problem` set, and in `problems` too. */
  skills: Skill[];
  problems: LibraryProblem[];
}

export const SKILL_FILE = 'SKILL.md';

/** What it is called while OpenCode must not find it. */
export const UNLISTED_FILE = 'SKILL.unlisted.md';

/** Syncthing's suffix, or a remark with a date in brackets, as Dropbox adds in the person's language. */
const CONFLICT_MARK = /\.sync-conflict-\d{8}-\d{6}(?:-\w+)?| \([^/]*\p{L}[^/]*\d{4}-\d\d-\d\d[^/]*\)/u;
const MAX_BYTES = 1_000_000;

// A run reads the library again at every step, and parsing YAML is most of the cost.
const parsed = new Map<string, { text: string; file: SkillFile }>();

/** The skills in a folder and, down to `depth`, in its category folders. A missing folder holds none. */
export function readSkillFolder(folder: string, depth = 4): SkillFolder {
  const found: SkillFolder = { skills: [], problems: [] };
  const visit = (current: string, level: number): void => {
    const entries = entriesOf(current, found.problems);
    const [file, ...twins] = entries.filter((name) => /^skill(?:\.unlisted)?\.md$/i.test(name));
    const conflicted = [...twins, ...copiesAmong(entries)].map((name) => join(current, name));
    if (file) collect(found, join(current, file), basename(current), conflicted);
    if ((file && level > 0) || level === depth) return;
    for (const name of entries) visit(join(current, name), level + 1);
  };
  visit(folder, 0);
  return found;
}

/** The slash commands in a `commands` folder. One in a subfolder is named `subfolder:name`. */
export function readCommandFolder(folder: string): SkillFolder {
  const found: SkillFolder = { skills: [], problems: [] };
  const visit = (current: string, parents: string[]): void => {
    for (const entry of entriesOf(current, found.problems)) {
      const path = join(current, entry);
      if (/\.md$/i.test(entry)) collect(found, path, [...parents, entry.slice(0, -3)].join(':'));
      else if (parents.length < 3) visit(path, [...parents, entry]);
    }
  };
  visit(folder, []);
  return found;
}

export function isConflictedCopy(path: string): boolean {
  return CONFLICT_MARK.test(basename(path));
}

export function conflictedCopyProblem(path: string): LibraryProblem {
  const cure = 'Take what you want from it, and delete it.';
  return { path, message: `${path} is a conflicted copy from a sync, and is not used. ${cure}` };
}

/** The conflicted copies anywhere below a folder. Of its dot-folders, only the archive holds the person's files. */
export function conflictedCopiesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const below = entries.filter((entry) => entry.isDirectory() && !/^(?:\.(?!archive$)|node_modules$)/.test(entry.name));
  return [
    ...copiesAmong(entries.map(({ name }) => name)).map((name) => join(folder, name)),
    ...below.flatMap(({ name }) =>
      entriesOf(join(folder, name)).length > 0 ? conflictedCopiesIn(join(folder, name)) : [],
    ),
  ];
}

/** A person may put a date in brackets too, but seldom keeps the file without it beside it. */
function copiesAmong(names: string[]): string[] {
  return names.filter(
    (name) => isConflictedCopy(name) && (names.includes(originalName(name)) || /^SKILL\b/.test(name)),
  );
}

/** The name of the file that a conflicted copy was made of. */
export function originalName(path: string): string {
  return basename(path).replace(CONFLICT_MARK, '');
}

/** Under either of its names. */
export function isSkillFile(path: string): boolean {
  return [SKILL_FILE, UNLISTED_FILE].includes(basename(path));
}

/** A skill's file under the name that it has now. Any other path stays as it is. */
export function currentPath(path: string): string {
  if (!isSkillFile(path) || existsSync(path)) return path;
  return [SKILL_FILE, UNLISTED_FILE].map((name) => join(dirname(path), name)).find(existsSync) ?? path;
}

/** The names in a folder, without dot-files. Whatever is no folder has none. */
export function entriesOf(folder: string, problems: LibraryProblem[] = []): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') problems.push(unreadable(folder, error));
    return [];
  }
}

function collect({ skills, problems }: SkillFolder, path: string, name: string, conflicted: string[] = []): void {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_BYTES) throw new Error('it is over the limit of 1 MB');
    const bytes = readFileSync(path);
    const text = bytes.toString();
    const skill = { ...parsedOnce(path, text), name, folder: dirname(path), path, text, conflicted };
    // Its text could not be written back byte for byte.
    if (!isUtf8(bytes)) skill.problem = 'it is not UTF-8 text';
    skills.push(skill);
    if (skill.problem) problems.push({ path, message: `${path}: ${skill.problem}. Mend it in an editor.` });
  } catch (error) {
    problems.push(unreadable(path, error));
  }
}

function parsedOnce(path: string, text: string): SkillFile {
  const known = parsed.get(path);
  if (known?.text === text) return known.file;
  const file = parseSkillFile(text);
  parsed.set(path, { text, file });
  return file;
}

function unreadable(path: string, error: unknown): LibraryProblem {
  return { path, message: `Cannot read ${path}: ${messageOf(error)}. It is left out until that is mended.` };
}
