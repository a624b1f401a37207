import { existsSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { writeWhole } from '../common/files.js';
import type { Context } from '../store/context.js';
import { readJson } from './disk.js';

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

/** Lists these skills. Other keys stay, as do entries for skills that the person keeps in subfolders. */
export function writeManifest({ paths, reporter, now }: Context, names: string[]): void {
  const path = manifestPath(paths.library);
  const current = readManifest(paths.library);
  if (!current && existsSync(path)) {
    const aside = `${path}.broken-${now()}`;
    renameSync(path, aside);
    reporter.say(`${path} was not a valid manifest, so no skill could load. It is rewritten; the old one is ${aside}.`);
  }
  const theirs = (current?.skills ?? []).filter((entry) => /^\.\/[^./][^/]*\/./.test(entry));
  const skills = [...names.map((name) => `./${name}`), ...theirs];
  if (current?.skills.toSorted().join('\n') === skills.toSorted().join('\n')) return;
  writeWhole(path, `${JSON.stringify({ ...(current ?? FRESH), skills }, null, 2)}\n`);
}

function manifestPath(plugin: string): string {
  return join(plugin, '.claude-plugin', 'plugin.json');
}
