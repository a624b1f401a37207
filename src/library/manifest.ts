import { existsSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { readJson, readTextIfPresent, writeWhole } from '../common/files.js';
import type { Context } from '../store/context.js';
import { conflictedCopyProblem, entriesOf, isConflictedCopy } from './folder.js';
import { conflictSides } from './skill-file.js';

const FRESH = { name: 'auto', version: '1.0.0', description: 'Skills harvested from your conversations' };

const manifestSchema = z.looseObject({
  name: z.string(),
  skills: z.union([z.array(z.string()), z.string().transform((path) => [path])]).catch([]),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** The manifest of any plugin; nothing when it has none or a broken one. */
export function readManifest(plugin: string): Manifest | undefined {
  return readJson(manifestPath(plugin), manifestSchema);
}

/** What Claude Code puts before the colon in `auto:name`. */
export function pluginName({ paths }: Context): string {
  return readManifest(paths.library)?.name ?? FRESH.name;
}

export function listedNames({ paths }: Context): Set<string> | undefined {
  const skills = readManifest(paths.library)?.skills;
  return skills && new Set(skills.map((path) => basename(path)));
}

/**
 * Lists the skills at these paths in the library. Other keys stay. Each machine derives the list for itself, so git is
 * told to leave it out, and a conflict over it is none.
 */
export function writeManifest({ paths, reporter, now }: Context, names: string[]): void {
  const path = manifestPath(paths.library);
  const folder = dirname(path);
  const sides = conflictSides(readTextIfPresent(path) ?? '');
  if (sides) writeWhole(path, sides[0]);
  if (!existsSync(join(folder, '.gitignore'))) writeWhole(join(folder, '.gitignore'), '/plugin*\n/.gitignore\n');
  const current = readManifest(paths.library);
  for (const copy of entriesOf(folder)
    .filter(isConflictedCopy)
    .map((name) => join(folder, name))) {
    if (ownPart(readJson(copy, manifestSchema)) === ownPart(current)) rmSync(copy);
    else reporter.say(conflictedCopyProblem(copy).message);
  }
  if (!current && existsSync(path)) {
    const aside = `${path}.broken-${now()}`;
    renameSync(path, aside);
    reporter.say(`${path} was not a valid manifest, so no skill could load. It is rewritten; the old one is ${aside}.`);
  }
  const skills = names.map((name) => `./${name}`);
  if (current?.skills.toSorted().join('\n') === skills.toSorted().join('\n')) return;
  writeWhole(path, `${JSON.stringify({ ...(current ?? FRESH), skills }, null, 2)}\n`);
}

/** All that the person may have written. */
function ownPart(manifest: Manifest | undefined): string {
  return JSON.stringify({ ...manifest, skills: [] });
}

function manifestPath(plugin: string): string {
  return join(plugin, '.claude-plugin', 'plugin.json');
}
