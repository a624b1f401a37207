import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { addTo } from '../common/collections.js';
import { orNothing } from '../common/errors.js';
import { entriesOf, readCommandFolder, type Skill } from '../library/folder.js';
import { isPublished, type LibrarySkill } from '../library/library.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import type { Stock } from './stock.js';

interface Source {
  path: string;
  /** Null when it is loaded in every project. */
  project: string | null;
  names: Set<string>;
}

const MAX_SIDE_FILES = 40;
const MAX_BYTES = 200_000;
const NAME = /[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu;
/** Around a name of one word, which alone may be prose: `auto:one`, `/one`, `../one/`, `Skill(one)`, "the one skill". */
const BEFORE = /(?:\w:|(?:^|[\s`"'(])[/$]|(?:\.\.|\bauto|\bskills)\/(?:[\w-]+\/)*|\bskill[\s:(]+[`"'*]*|\[\[)$/;
const AFTER = /^(?:[`"'*]*\s+skill\b|\/skill\.md)/;

/** Gives the files that name or preload a skill, directly or through other skills of the library. */
export function dependents(context: Context, stock: Stock): (skill: LibrarySkill) => string[] {
  const { claudeDir } = context.paths;
  const ours = stock.skills.filter((skill) => isPublished(skill) && !skill.builtIn);
  const known = new Set(ours.flatMap(namesOf));
  const places = [
    { project: null, folder: claudeDir, settings: claudeDir },
    ...listProjects(context.db).flatMap(({ name, folders }) =>
      folders.map((folder) => ({ project: name, folder, settings: join(folder, '.claude') })),
    ),
  ];
  const sources: Source[] = [
    ...[...ours, ...stock.installed.filter(({ source }) => source !== 'plugin')].map((skill) => {
      const names = namesIn(
        known,
        [skill.body, ...(skill.kind === 'command' ? [] : sideTexts(skill))],
        skill.frontmatter,
      );
      // Its own name, which a skill of the library may share.
      names.delete(skill.name.toLowerCase());
      return { path: skill.path, project: skill.project, names };
    }),
    ...places.flatMap(({ project, folder, settings }) => [
      ...['agents', 'rules']
        .flatMap((kind) => readCommandFolder(join(settings, kind)).skills)
        .map(({ path, body, frontmatter }) => ({ path, project, names: namesIn(known, [body], frontmatter) })),
      ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md']
        .map((name) => join(folder, name))
        .map((path) => ({ path, project, names: namesIn(known, [textOf(path)]) })),
    ]),
  ];
  const naming = new Map<string, Source[]>();
  for (const source of sources) for (const name of source.names) addTo(naming, name, source);
  const direct = new Map<string, string[]>();
  for (const skill of ours) {
    for (const { path, project } of namesOf(skill).flatMap((name) => naming.get(name) ?? [])) {
      if (project === null || skill.project === null || project === skill.project) addTo(direct, skill.path, path);
    }
  }
  return ({ path }) => {
    const found = new Set([path]);
    for (const each of found) for (const user of direct.get(each) ?? []) found.add(user);
    return [...found].slice(1);
  };
}

function namesOf({ name, frontmatter }: Skill): string[] {
  return [name, String(frontmatter.name ?? name)].map((each) => each.toLowerCase());
}

function namesIn(known: Set<string>, texts: string[], { name: _, ...fields }: Skill['frontmatter'] = {}): Set<string> {
  const text = [...texts, ...stringsIn(fields)].join('\n').toLowerCase();
  const named = [...text.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    if (!known.has(name)) return [];
    const end = index + name.length;
    const [before, after] = [text.slice(Math.max(0, index - 60), index), text.slice(end, end + 12)];
    const isQuoted = before.endsWith('`') && after.startsWith('`');
    return /[-_]/.test(name) || isQuoted || AFTER.test(after) || BEFORE.test(before) ? name : [];
  });
  const preloaded = Object.entries(fields).flatMap(([key, value]) =>
    /skill|depend|require/i.test(key) ? (stringsIn(value).join().toLowerCase().match(NAME) ?? []) : [],
  );
  return new Set([...named, ...preloaded]);
}

/** YAML's aliases can make a value that holds itself. */
function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value !== 'object' || value === null) return [String(value)];
  return depth > 0 ? Object.values(value).flatMap((each) => stringsIn(each, depth - 1)) : [];
}

/** Its scripts and references, which may call those of another skill. */
function sideTexts({ folder, path }: Skill): string[] {
  const inside = (parent: string): string[] => entriesOf(parent).map((name) => join(parent, name));
  const files = inside(folder).flatMap((entry) => (entry === path ? [] : [entry, ...inside(entry)]));
  return files.slice(0, MAX_SIDE_FILES).map(textOf);
}

function textOf(path: string): string {
  const stats = orNothing(() => statSync(path));
  return (stats?.isFile() && stats.size <= MAX_BYTES && orNothing(() => readFileSync(path, 'utf8'))) || '';
}
