import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareText } from '../common/collections.js';
import { HarvestError, messageOf } from '../common/errors.js';
import { makePrivateFolder, readTextIfPresent, writePrivate } from '../common/files.js';
import { statePath } from '../common/paths.js';
import { redact } from '../common/redact/redact.js';
import { counted, oneLine } from '../common/text/cut.js';
import type { Trail } from './engine/ports.js';
import type { RoundRecord, RunState, Stop } from './engine/state.js';
import { drawPlan } from './plan/draw.js';
import { formatDuration } from './plan/format.js';
import type { LoopFile } from './plan/load.js';

/** `run.json`: where a run came from, and where it stands. */
export interface SavedRun {
  version: typeof VERSION;
  file: string;
  cwd: string;
  digest: string;
  state: RunState;
  /** Phases whose saved output differs from what they printed, because it held a secret. */
  masked: string[];
}

const VERSION = 1;
const RUN_FILE = 'run.json';

export function trailsFolder(stateDir: string): string {
  return statePath(stateDir, 'loops');
}

/** A new trail's folder, named so that the latest sorts last. */
export function makeTrailFolder(stateDir: string, name: string, startedAt: Date): string {
  makePrivateFolder(trailsFolder(stateDir));
  const time = startedAt.toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, -1);
  const label = redact(name)
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40)
    .toWellFormed();
  const folder = join(trailsFolder(stateDir), `${time}-${label}-${process.pid}`);
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

/** The latest first. */
export function listTrails(stateDir: string): string[] {
  const root = trailsFolder(stateDir);
  return (existsSync(root) ? readdirSync(root) : [])
    .sort((a, b) => compareText(b, a))
    .map((name) => join(root, name))
    .filter((folder) => existsSync(join(folder, RUN_FILE)));
}

/** Nothing reaches the disk through it unredacted. */
export function openTrail(folder: string, { path: file, cwd, digest }: LoopFile): Trail {
  // The state is saved after every step, and most of its text is the same as the last time.
  let known = new Map<string, string>();
  return {
    write(path: string, content: string | object): void {
      writePrivate(
        join(folder, path),
        typeof content === 'string' ? redact(content) : toJson(redactValues(content, redact)),
      );
    },
    save(state: RunState): void {
      const earlier = known;
      known = new Map();
      const mask = (text: string): string => {
        const masked = known.get(text) ?? earlier.get(text) ?? redact(text);
        known.set(text, masked);
        return masked;
      };
      const masked = state.phases.filter(({ output }) => mask(output) !== output).map(({ id }) => id);
      const saved: SavedRun = { version: VERSION, file, cwd, digest, masked, state: redactValues(state, mask) };
      writePrivate(join(folder, RUN_FILE), toJson(saved));
    },
  };
}

export function readSavedRun(folder: string): SavedRun {
  const path = join(folder, RUN_FILE);
  try {
    const saved = JSON.parse(readTextIfPresent(path) ?? '');
    if (saved.version === VERSION && Array.isArray(saved.state.phases)) return saved;
    throw new Error('another version of harvest wrote it');
  } catch (cause) {
    throw new HarvestError(
      `Cannot resume ${basename(folder)} from ${path}: ${messageOf(cause)}. Start the loop again.`,
      { cause },
    );
  }
}

/** Value by value, since a secret looks different once it is escaped for JSON. */
function redactValues<Value>(value: Value, mask: (text: string) => string): Value {
  return JSON.parse(
    JSON.stringify(value, (key, each) => (typeof each === 'string' && key !== 'id' ? mask(each) : each)),
  );
}

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The report at the end of a trail, in Markdown. */
export function summaryOf(loop: LoopFile, state: RunState, stop: Stop, folder: string): string {
  const rounds = Array.from({ length: state.round }, (_, index) => join(folder, `round-${index + 1}`, 'round.json'))
    .flatMap((path) => readTextIfPresent(path) ?? [])
    .map((text): RoundRecord => JSON.parse(text));
  return [
    `# ${escapeMarkdown(loop.name)}`,
    `Stopped by **${stop.by}** after ${effortOf(state)}. ${escapeMarkdown(stop.why)}`,
    '## Plan',
    drawPlan(loop.name, loop.plan).replace(/^/gm, '    '),
    ...rounds.flatMap(({ round, steps, ending }) => [
      `## [Round ${round}](round-${round}/)`,
      [
        '| phase | step | result | time | why |',
        '| --- | --- | --- | --- | --- |',
        ...steps.map(
          ({ phase = 'goal', what, result, ms, why = '' }) =>
            `| ${escapeMarkdown(phase)} | ${what} | ${result} | ${formatDuration(ms)} | ${escapeMarkdown(why)} |`,
        ),
      ].join('\n'),
      escapeMarkdown(ending),
    ]),
  ]
    .join('\n\n')
    .concat('\n');
}

/** `2 rounds, 1.5m, $0.12`. */
export function effortOf({ round, elapsedMs, spentUsd }: RunState): string {
  return [
    counted(round, 'round'),
    formatDuration(elapsedMs),
    ...(spentUsd > 0 ? [`$${spentUsd.toFixed(2)}`] : []),
  ].join(', ');
}

function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*[\]<>|]/g, '\\$&');
}
