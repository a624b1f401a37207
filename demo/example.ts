import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { harvestIn, LAST_DAY } from './story.js';

/** A path from the top of the checkout → the file's text. */
export type Example = Record<string, string>;

const FOLDERS = ['skills-auto', '.archive'];
const MANIFEST = 'skills-auto/.claude-plugin/plugin.json';
const PROPOSALS = 'skills-auto/.curator-proposals.md';

/** What the demo harvested. Built-in skills and hooks are the package's own, and hooks name this machine's paths. */
export async function exampleFrom(folder: string): Promise<Example> {
  const { args, ...options } = harvestIn(folder, LAST_DAY, ['list', '--json']);
  const listed: { skills: { name: string; path: string; builtIn: boolean }[] } = JSON.parse(
    (await execa(process.execPath, args, options)).stdout,
  );
  const harvested = listed.skills.filter(({ builtIn }) => !builtIn);
  const manifest = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
  manifest.skills = manifest.skills.filter((entry: string) => harvested.some(({ name }) => entry === `./${name}`));
  return {
    ...readAll(folder, [join(folder, PROPOSALS), ...harvested.map(({ path }) => path)]),
    [MANIFEST]: `${JSON.stringify(manifest, null, 2)}\n`,
  };
}

export function committedExample(checkout: string): Example {
  const files = FOLDERS.map((name) => join(checkout, name))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
  return readAll(checkout, files);
}

export function commitExample(checkout: string, example: Example): void {
  for (const name of FOLDERS) rmSync(join(checkout, name), { recursive: true, force: true });
  for (const [path, text] of Object.entries(example)) {
    mkdirSync(dirname(join(checkout, path)), { recursive: true });
    writeFileSync(join(checkout, path), text);
  }
}

function readAll(root: string, files: string[]): Example {
  return Object.fromEntries(files.map((file) => [relative(root, file), readFileSync(file, 'utf8')]));
}
