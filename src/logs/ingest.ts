import { existsSync } from 'node:fs';
import { groupBy, sum, unique } from '../common/collections.js';
import { codeOf, HarvestError, messageOf, UsageError } from '../common/errors.js';
import { isInside } from '../common/files.js';
import { resolvePath } from '../common/paths.js';
import { counted } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { markUsual } from '../store/event-writing.js';
import { getFact, setFact } from '../store/facts.js';
import { type FileTurn, turnsOf } from './backlog/sharing.js';
import { findFiles, type Problem } from './find-files.js';
import { type FileSink, Intake, type NewCounts, UNSETTLED } from './intake.js';
import { usualPlaces } from './places.js';
import { unmatchedPatterns } from './projects/choice.js';
import { reviseProjects } from './projects/revise.js';
import { mayBeLog } from './read-file.js';
import { loadWatermark, type Mark, type Skipped, saveWatermark, type Watermark } from './watermark.js';

/** What was new in this read. */
export interface ReadSummary extends NewCounts {
  files: number;
  bytes: number;
  skippedLines: number;
  /** Files that could not be read. They are tried again next time, or when they change if their format is unknown. */
  problems: Problem[];
  /** Conversations in the logs, new or not, that are not stored. */
  skipped: Skipped[];
  /** Where it looked. */
  places: string[];
}

const SAVE_EVERY_MS = 5000;
const NAMES_SHOWN = 3;
const UNKNOWN_FORMAT = 'It is in no log format that can be read.';
const LAST_UNREAD = 'reading-unread';
const LAST_SKIPPED = 'reading-skipped';

/** Reads what is new in the logs into the store. */
export async function readLogs(context: Context): Promise<ReadSummary> {
  const { db, reporter } = context;
  const places = placesToRead(context);
  const counts = { files: 0, bytes: 0, conversations: 0, prompts: 0, commands: 0, skippedLines: 0 };
  const summary: ReadSummary = { ...counts, problems: [], skipped: [], places };
  const paths = findFiles(places, mayBeLog, summary.problems);
  const watermark = loadWatermark(context.paths.watermark, getFact(db, 'database-id') ?? '', reporter.say, paths);
  const settingsChanged = applySettings(watermark, context);
  let isDirty = dropMissing(watermark, places, paths) || settingsChanged;

  const intake = new Intake(context, summary);
  // The watermark never gets ahead of the database.
  const commit = (): void => {
    intake.flush();
    if (isDirty && !context.dryRun) saveWatermark(context.paths.watermark, watermark);
  };
  let savedAt = Date.now();
  let done = 0;
  const setup = { home: context.paths.home, wantsReads: context.settings.projects.exclude.length > 0 };
  for await (const turn of turnsOf(paths, watermark.sources, setup)) {
    const { path } = turn;
    done++;
    try {
      const mark = await take(turn, intake, summary);
      if (!mark) continue;
      watermark.sources.set(path, mark);
      isDirty = true;
    } catch (error) {
      if (codeOf(error)?.startsWith('SQLITE')) throw error;
      // A file can be cleaned up between finding and opening it.
      if (codeOf(error) !== 'ENOENT') summary.problems.push({ file: path, message: describeProblem(error) });
    }
    reporter.progress(`Reading logs: ${done} of ${paths.length} files`);
    if (Date.now() - savedAt < SAVE_EVERY_MS) continue;
    commit();
    savedAt = Date.now();
  }
  if (settingsChanged) setFact(db, UNSETTLED, true);
  commit();
  intake.finish();

  summary.skipped = totalSkipped(paths.flatMap((path) => watermark.sources.get(path)?.skipped ?? []));
  const unread = paths.filter((path) => watermark.sources.get(path)?.unread);
  if (!context.logs) {
    markUsual(db, paths);
    if (isDirty) setFact(db, LAST_UNREAD, unread);
    if (isDirty) setFact(db, LAST_SKIPPED, summary.skipped);
  }
  settle(context);
  for (const { file, message } of summary.problems) reporter.say(`Skipped ${file}: ${message}`);
  for (const line of describeUnread(unread)) reporter.say(line);
  summary.problems = summary.problems.concat(unread.map((file) => ({ file, message: UNKNOWN_FORMAT })));
  const skippedFolders = [...summary.skipped, ...lastSkipped(context)].map(({ folder }) => folder);
  for (const message of unmatchedPatterns(context, skippedFolders)) reporter.say(message);
  return summary;
}

/** The conversations that the last read of the usual logs left out. */
export function lastSkipped({ db }: Context): Skipped[] {
  return getFact(db, LAST_SKIPPED) ?? [];
}

/** The files among the usual logs whose format the last read did not know. */
export function lastUnread({ db }: Context): string[] {
  return getFact(db, LAST_UNREAD) ?? [];
}

export function describeUnread(files: string[]): string[] {
  const names = files.slice(0, NAMES_SHOWN).join(', ') + (files.length > NAMES_SHOWN ? ', …' : '');
  return files.length > 0
    ? [`Not read, being in no known log format: ${counted(files.length, 'file')} (${names})`]
    : [];
}

/** `--logs`, or else the usual places and those in the settings. */
export function placesToRead(context: Context): string[] {
  const missing = context.logs?.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`--logs ${missing} does not exist. Give a log file, or a folder that holds some.`);
  const added = context.settings.logs.paths.map((path) => resolvePath(path, context.paths.home));
  return context.logs ?? unique([...usualPlaces(context), ...added]);
}

/** The file's new mark, or nothing when it has not changed. */
async function take({ path, readInto }: FileTurn, intake: Intake, summary: ReadSummary): Promise<Mark | undefined> {
  let sink: FileSink | undefined;
  const read = await readInto((format) => {
    sink = intake.sinkFor(path, format);
    return sink;
  });
  if (!read) return undefined;
  const { mark, bytes, skippedLines } = read;
  summary.files += Number(bytes > 0);
  summary.bytes += bytes;
  summary.skippedLines += skippedLines;
  const skipped = sink?.skipped() ?? [];
  return {
    ...mark,
    // A cursor may hold the conversation's folder.
    cursor: sink?.isAllForgotten() ? undefined : mark.cursor,
    skipped: skipped.length > 0 ? totalSkipped(skipped) : mark.skipped,
  };
}

/** When the choice of projects changes, all is read again, since any log may hold events that the old choice left out. */
function applySettings(watermark: Watermark, { settings }: Context): boolean {
  const projects = digest(JSON.stringify(settings.projects), 12);
  if (watermark.projects === projects) return false;
  watermark.projects = projects;
  watermark.sources.clear();
  return true;
}

function dropMissing({ sources }: Watermark, places: string[], paths: string[]): boolean {
  const found = new Set(paths);
  const gone = [...sources.keys()].filter((path) => !found.has(path) && places.some((place) => isInside(path, place)));
  for (const path of gone) sources.delete(path);
  return gone.length > 0;
}

function settle(context: Context): void {
  const { db } = context;
  if (!getFact(db, UNSETTLED)) return;
  db.transaction(() => {
    reviseProjects(context);
    setFact(db, UNSETTLED, undefined);
  });
}

function totalSkipped(skipped: Skipped[]): Skipped[] {
  return [...groupBy(skipped, ({ reason, folder }) => `${reason} ${folder}`).values()].map((same) => ({
    ...(same[0] as Skipped),
    conversations: sum(same.map(({ conversations }) => conversations)),
  }));
}

function describeProblem(error: unknown): string {
  if (error instanceof HarvestError) return error.message;
  return `${messageOf(error)}. Check that it is a readable log, or move it out of the log folder.`;
}
