import { statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { unique } from '../../common/collections.js';
import { HarvestError, UsageError } from '../../common/errors.js';
import { isInside, readTextIfPresent, writeWhole } from '../../common/files.js';
import { digest } from '../../common/text/hash.js';
import { type TeamLesson, writeTeamHooks } from '../../hooks/team.js';
import { entriesOf, readSkillFolder, SKILL_FILE } from '../../library/folder.js';
import { lessonsIn } from '../../library/lesson-lines.js';
import { type LibrarySkill, outsideSkill, readLibrary, requirePublished, requireSkill } from '../../library/library.js';
import type { ProjectKey } from '../../library/skill-file.js';
import type { Context } from '../../store/context.js';
import { getFact, setFact } from '../../store/facts.js';
import { cleanerFor } from './clean.js';
import { manifestsFor, pluginFolder } from './marketplace.js';

export interface ExportOptions {
  /** None means every active harvested skill. */
  names: string[];
  project?: string;
  plugin: string;
  /** Overwrite files that were changed in the folder. */
  force?: boolean;
  keepQuotes?: boolean;
  /** Lessons may stop a teammate's command, and the plugin's description says so. */
  stops?: boolean;
}

export interface Exported {
  folder: string;
  marketplace: string;
  plugin: string;
  skills: string[];
  /** Relative to the folder. */
  written: string[];
  notes: string[];
}

/** Writes skills as a Claude Code plugin marketplace. It deletes nothing, and checks every file before it writes one. */
export async function exportSkills(context: Context, folder: string, options: ExportOptions): Promise<Exported> {
  const { db, dryRun } = context;
  const { plugin, force, stops = false } = options;
  checkTarget(context, folder, plugin);
  const skills = chosenSkills(context, options);
  const clean = await cleanerFor(context, options);
  const cleaned = skills.map((skill) => ({ name: skill.name, ...clean(skill) }));
  const files = cleaned.flatMap(({ name, files }) =>
    files.map(({ path, after, isExecutable }, index) => ({
      path: join(pluginFolder(plugin), 'skills', name, index === 0 ? SKILL_FILE : path),
      text: after,
      mode: isExecutable ? 0o755 : undefined,
    })),
  );

  const factKey = `export ${digest(folder)}`;
  const exported = getFact<Record<string, string>>(db, factKey) ?? {};
  // A checkout may have turned the line ends into CRLF.
  const markOf = (text: string): string => digest(text.replaceAll('\r\n', '\n'));
  const due = files.flatMap((file) => {
    const present = readTextIfPresent(join(folder, file.path));
    if (present !== undefined && markOf(present) === markOf(file.text.replace(/^\uFEFF/, ''))) return [];
    return { ...file, isTheirs: present !== undefined && markOf(present) !== exported[digest(file.path)] };
  });
  const theirs = due.filter(({ isTheirs }) => isTheirs).map(({ path }) => `  ${join(folder, path)}`);
  if (theirs.length > 0 && !force) {
    const cure = 'Nothing was written. Export other skills by name, or give --force to overwrite them.';
    throw new HarvestError(['These files are not as an export left them:', ...theirs, cure].join('\n'));
  }

  const manifestsNow = (hasChanged: boolean): ReturnType<typeof manifestsFor> =>
    manifestsFor(folder, plugin, { hasChanged, stops });
  let { marketplace, manifests } = manifestsNow(due.length > 0);
  let hooks: string[] = [];
  if (!dryRun) {
    for (const { path, text, mode } of due) writeWhole(join(folder, path), text, mode);
    hooks = writeHooks(join(folder, pluginFolder(plugin)), stops).map((path) => relative(folder, path));
    if (hooks.length > 0) ({ manifests } = manifestsNow(true));
    for (const { path, text } of manifests) writeWhole(join(folder, path), text);
    const marks = files.map(({ path, text }) => [digest(path), markOf(text.replace(/^\uFEFF/, ''))]);
    setFact(db, factKey, { ...exported, ...Object.fromEntries(marks) });
  }
  const notes = cleaned.flatMap(({ name, notes, unchecked, key, hasLessons }) => [
    ...notes,
    ...(hasLessons && !canBePlaced(key)
      ? [`${name}: its lessons are not told by themselves, since its project has no git remote that may be named.`]
      : []),
    ...unchecked.map((path) => `${name}/${path} is left out, since only plain text files can be checked.`),
  ]);
  const written = [...[...manifests, ...due].map(({ path }) => path), ...hooks];
  const names = cleaned.map(({ name }) => name);
  return { folder, marketplace, plugin, skills: names, written, notes };
}

function checkTarget({ paths }: Context, folder: string, plugin: string): void {
  if (!/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(plugin) || plugin.length > 64) {
    throw new UsageError(`"${plugin}" cannot name a plugin. Give a kebab-case name, such as team-skills.`);
  }
  if (isInside(folder, paths.library)) throw new UsageError(`${folder} is in the library. Give a folder outside it.`);
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`${basename(folder)} is a file. Give a folder to export to.`);
  }
}

function chosenSkills(context: Context, { names, project }: ExportOptions): LibrarySkill[] {
  const library = readLibrary(context);
  const named = unique(names.map((name) => requireSkill(library, name)));
  for (const skill of named) requirePublished(skill);
  if (named.length > 0 && project === undefined) return named;
  for (const { message } of library.problems) context.reporter.say(message);
  const isWanted = (skill: LibrarySkill): boolean =>
    project === undefined || skill.project?.toLowerCase() === project.toLowerCase();
  const all = unique([
    ...named,
    ...library.skills.filter((skill) => skill.ours && skill.status === 'active' && isWanted(skill)),
  ]);
  if (all.length > 0) return all;
  throw new HarvestError(
    `There is no active skill${project ? ` of ${project}` : ''} to export. harvest list shows the library.`,
  );
}

/** Has a plugin tell the lessons of all its skills, those of earlier exports too. Gives the files that changed. */
function writeHooks(plugin: string, stops: boolean): string[] {
  const lessons = readSkillFolder(join(plugin, 'skills'), 1).skills.flatMap((skill): TeamLesson[] => {
    if (skill.problem || skill.hidden || !canBePlaced(skill.key)) return [];
    const where = { skill: skill.name, file: relative(plugin, skill.path), remote: skill.key?.remote ?? null };
    return lessonsIn(outsideSkill(skill, null)).lessons.map(({ line: _, ...line }) => ({
      ...line,
      ...where,
      isJob: skill.kind !== 'lessons',
    }));
  });
  const folder = join(plugin, 'hooks');
  // A checkout may have turned the line ends into CRLF.
  const read = (path: string): string | undefined => readTextIfPresent(path)?.replaceAll('\r\n', '\n');
  const before = new Map(
    entriesOf(folder).flatMap((name) =>
      /\.\w+$|^briefing$/.test(name) ? [[join(folder, name), read(join(folder, name))]] : [],
    ),
  );
  if (lessons.length === 0 && !before.has(join(folder, 'briefing'))) return [];
  return writeTeamHooks(plugin, lessons, { stops }).filter((path) => read(path) !== before.get(path));
}

/** A teammate's hooks know a project by its remote alone. One that holds a private name is only a digest. */
function canBePlaced(key: ProjectKey | undefined): boolean {
  return key === undefined || Boolean(key.remote?.includes('/'));
}
