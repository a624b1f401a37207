import { existsSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../../common/collections.js';
import { messageOf } from '../../common/errors.js';
import { readTextIfPresent, writePrivate } from '../../common/files.js';
import { statePath } from '../../common/paths.js';
import { redact } from '../../common/redact/redact.js';
import { removeEmptyFolders } from '../../library/disk.js';
import { entriesOf, type LibraryProblem } from '../../library/folder.js';
import type { Context } from '../../store/context.js';
import { type Case, type CaseFile, parseCase } from './case.js';

export interface CaseFolder {
  /** In order of path. */
  cases: Case[];
  /** Case id → its file. */
  fileOf: Map<string, string>;
  problems: LibraryProblem[];
}

const MAX_BYTES = 5_000_000;
const MAX_DEPTH = 6;

/** Where harvested cases are kept, and where `harvest bench` looks unless told otherwise. */
export function ownCasesFolder(context: Context): string {
  return statePath(context.paths.stateDir, 'cases');
}

/** The only cases that whatever writes or patches a skill may see. */
export function developmentCases(context: Context): Case[] {
  return readCaseFolder(ownCasesFolder(context)).cases.filter(({ split }) => split === 'development');
}

/** Every `.json` file below a folder, each holding a case or a list of them. A missing folder holds none. */
export function readCaseFolder(folder: string): CaseFolder {
  const fileOf = new Map<string, string>();
  const found: CaseFolder = { cases: [], fileOf, problems: [] };
  for (const path of jsonFiles(folder, found.problems, 0)) {
    const attempt = (where: string, work: () => void): void => {
      try {
        work();
      } catch (error) {
        found.problems.push({ path, message: `${where}: ${messageOf(error)}. It is left out until that is mended.` });
      }
    };
    const add = (value: unknown): void => {
      const one = parseCase(value);
      if (fileOf.has(one.id)) throw new Error(`its id "${one.id}" is taken by ${fileOf.get(one.id)}`);
      fileOf.set(one.id, path);
      found.cases.push(one);
    };
    attempt(path, () => {
      const value = readCaseFile(path);
      if (!Array.isArray(value)) return add(value);
      for (const [index, item] of value.entries()) attempt(`${path}, case ${index + 1}`, () => add(item));
    });
  }
  return found;
}

/** Keeps a case, redacted, under its skill's name. A file that is there already may have been edited, and stays. */
export function writeCase(context: Context, file: CaseFile): Case {
  const text = JSON.stringify(
    file,
    (key, value) => (typeof value === 'string' && key !== 'id' ? redact(value) : value),
    2,
  );
  const written = parseCase(JSON.parse(text));
  const path = join(ownCasesFolder(context), asFileName(written.skill), `${asFileName(written.id)}.json`);
  if (!context.dryRun && !existsSync(path)) writePrivate(path, `${text}\n`);
  return written;
}

/** Takes cases out of our own folder. The others in their files stay. */
export function removeCases(context: Context, ids: string[]): void {
  if (context.dryRun || ids.length === 0) return;
  const { fileOf } = readCaseFolder(ownCasesFolder(context));
  for (const path of unique(ids.flatMap((id) => fileOf.get(id) ?? []))) {
    const kept = [readCaseFile(path)].flat().filter((one) => !ids.includes(String((one as CaseFile | undefined)?.id)));
    if (kept.length > 0) writePrivate(path, `${JSON.stringify(kept, null, 2)}\n`);
    else rmSync(path);
    // The folder is named after a skill, which may be going too.
    removeEmptyFolders(dirname(path), 1);
  }
}

function asFileName(text: string): string {
  return text.replace(/[^\p{L}\p{N}_-]+/gu, '-');
}

function jsonFiles(folder: string, problems: LibraryProblem[], depth: number): string[] {
  return entriesOf(folder, problems).flatMap((name) => {
    const path = join(folder, name);
    if (/\.json$/i.test(name)) return [path];
    return depth < MAX_DEPTH ? jsonFiles(path, problems, depth + 1) : [];
  });
}

function readCaseFile(path: string): unknown {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MAX_BYTES) throw new Error('it is over the limit of 5 MB');
  const text = readTextIfPresent(path) ?? '';
  if (/[\0\ufffd]/.test(text)) throw new Error('it is not UTF-8 text');
  try {
    return JSON.parse(text, tidy);
  } catch (error) {
    throw new Error(`it is not valid JSON (${messageOf(error)})`);
  }
}

/** Null is unset, and `mustNot` or `Must-Not` is `must_not`: a key that went unnoticed would drop a check silently. */
function tidy(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value ?? undefined;
  const inSnakeCase = (key: string): string =>
    key
      .trim()
      .replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_')
      .toLowerCase();
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [inSnakeCase(key), inner]));
}
