import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { checkout } from './support/sandbox.js';

/** A folder imports only from rows after its own. */
const ROWS = [
  ['cli'],
  ['daemon', 'dashboard'],
  ['runs'],
  ['evaluate'],
  ['curate'],
  ['write'],
  ['learn'],
  ['hooks', 'loop'],
  ['logs', 'model', 'library'],
  ['store'],
  ['common'],
];
const src = join(checkout, 'src');
const folderOf = (file) => file.split('/')[0];
const rowOf = (file) => ROWS.findIndex((row) => row.includes(folderOf(file)));

it('has the 15 folders, and the bin beside them', () => {
  expect(readdirSync(src).sort()).toEqual([...ROWS.flat(), 'cli.ts'].sort());
});

it('imports only downwards', () => {
  const files = readdirSync(src, { recursive: true }).filter((file) => /\/.*\.tsx?$/.test(file));
  const upwards = files.flatMap((file) =>
    [...readFileSync(join(src, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, path]) => join(dirname(file), path))
      .filter((target) => folderOf(target) !== folderOf(file) && rowOf(target) <= rowOf(file))
      .map((target) => `${file} → ${target}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(upwards).toEqual([]);
});
