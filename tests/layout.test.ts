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
const sources = readdirSync(src, { recursive: true }).filter((file) => /\/.*\.tsx?$/.test(file));
const read = (file) => readFileSync(join(src, file), 'utf8');
const folderOf = (file) => file.split('/')[0];
const rowOf = (file) => ROWS.findIndex((row) => row.includes(folderOf(file)));

it('has the 15 folders, and the bin beside them', () => {
  expect(readdirSync(src).sort()).toEqual([...ROWS.flat(), 'cli.ts'].sort());
});

it('imports only downwards', () => {
  const upwards = sources.flatMap((file) =>
    [...read(file).matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, path]) => join(dirname(file), path))
      .filter((target) => folderOf(target) !== folderOf(file) && rowOf(target) <= rowOf(file))
      .map((target) => `${file} → ${target}`),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(upwards).toEqual([]);
});

it('declares no exported type name twice', () => {
  const names = sources.flatMap((file) =>
    [...read(file).matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
