import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, HarvestError } from '../common/errors.js';
import { readIfPresent, writeWhole } from '../common/files.js';
import { withSecretsOf } from '../common/redact/stored.js';
import type { FileStep, JournalStep } from '../store/journal.js';
import { isTaken, removeEmptyFolders } from './disk.js';
import { currentPath } from './folder.js';

/** Makes one step, or throws if that would overwrite what it does not expect. `resuming`: it may be part made. */
export function makeStep(step: FileStep, resuming = false): void {
  if (step.do === 'write') write({ ...step, path: currentPath(step.path) }, resuming);
  else if (step.do === 'move') move(step, resuming);
  else if (step.do === 'copy') copy(step, resuming);
  else removeCopy(step);
}

export function isFileStep(step: JournalStep): step is FileStep {
  return step.do !== 'record' && step.do !== 'decide';
}

export function inverse<Kind extends JournalStep>(step: Kind): Kind {
  const known: JournalStep = step;
  if (known.do === 'move') return { ...step, from: known.to, to: known.from };
  if ('from' in known) return { ...step, do: known.do === 'copy' ? 'remove-copy' : 'copy' };
  return { ...step, before: known.after, after: known.before, remark: undefined };
}

function write(step: Extract<FileStep, { do: 'write' }>, resuming: boolean): void {
  const { path } = step;
  const file = readIfPresent(path)?.toString() ?? '';
  const [before, after] = [step.before, step.after].map((copy) => copy && withSecretsOf(file, copy));
  if (resuming) removeHalfWritten(path, after ?? '');
  if (!holds(path, before) && !(resuming && holds(path, after))) throw changed(path);
  if (after !== undefined) writeWhole(path, after);
  else remove(path, 1);
}

function move({ from, to }: { from: string; to: string }, resuming: boolean): void {
  if (resuming && !isTaken(from) && isTaken(to)) return;
  if (!isTaken(from)) throw new HarvestError(`${from} is gone. Put it back and retry.`);
  if (!resuming && isTaken(to)) throw taken(to);
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    // The archive may be on another disk.
    if (codeOf(error) !== 'EXDEV') throw error;
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    rmSync(from, { recursive: true });
  }
}

function copy({ from, to }: { from: string; to: string }, resuming: boolean): void {
  if (!resuming && isTaken(to)) throw taken(to);
  cpSync(from, to);
}

function removeCopy({ from, to }: { from: string; to: string }): void {
  if (existsSync(to) && !holds(to, readIfPresent(from))) throw changed(to);
  remove(to, Number.POSITIVE_INFINITY);
}

function remove(path: string, emptyFolders: number): void {
  rmSync(path, { force: true });
  removeEmptyFolders(dirname(path), emptyFolders);
}

/** An atomic write that was killed leaves `<name>.<number>` behind. */
function removeHalfWritten(path: string, content: string): void {
  const folder = dirname(path);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (name.replace(/\.\d+$/, '') !== basename(path) || name === basename(path)) continue;
    const part = readIfPresent(join(folder, name));
    if (part && Buffer.from(content).subarray(0, part.length).equals(part)) rmSync(join(folder, name));
  }
}

function holds(path: string, content: string | Buffer | undefined): boolean {
  const bytes = readIfPresent(path);
  return bytes && content !== undefined ? bytes.equals(Buffer.from(content)) : bytes === content;
}

function changed(path: string): HarvestError {
  return new HarvestError(`${path} has changed since, and an edit is never overwritten. Change it by hand instead.`);
}

function taken(path: string): HarvestError {
  return new HarvestError(`${path} already exists. Rename or move it, and retry.`);
}
