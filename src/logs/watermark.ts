import { readTextIfPresent, writePrivate } from '../common/files.js';
import { digest } from '../common/text/hash.js';

/** Raised when the readers learn to keep more, so that the logs which still exist are read again. */
const VERSION = 2;
const HIDDEN = 'forgotten:';

/** How far one file has been read. */
export interface Mark {
  /** Size, modification time and inode when it was read. While they stay the same, the file is not opened. */
  stamp: string;
  /** Absent when the file holds no conversation that we can read. */
  format?: string;
  /** It may be a log, in a format that we do not read. */
  unread?: true;
  cursor?: unknown;
  /** Conversations in it that were not stored, by reason and folder. */
  skipped?: Skipped[];
}

export interface Skipped {
  reason: 'excluded' | 'waiting' | 'forgotten';
  folder: string;
  conversations: number;
}

export interface Watermark {
  /** The id of the database that holds what was read. */
  database: string;
  /** A digest of the project settings under which conversations were skipped. */
  projects: string;
  sources: Map<string, Mark>;
}

/**
 * Reading twice counts once, so a watermark that is lost, damaged or another database's costs only time. That is why,
 * unlike all other state, it is started afresh when it cannot be used. The marks of forgotten logs are found again only
 * for those among `files`.
 */
export function loadWatermark(
  path: string,
  database: string,
  say: (message: string) => void,
  files: string[] = [],
): Watermark {
  const text = readTextIfPresent(path);
  const fresh: Watermark = { database, projects: '', sources: new Map() };
  if (text === undefined) return fresh;
  try {
    const saved = JSON.parse(text);
    if (saved.version === VERSION && saved.database === database) {
      return { ...fresh, projects: saved.projects, sources: byPath(saved.sources, files) };
    }
    const cause =
      saved.version < VERSION ? 'This version keeps more' : `${path} belongs to another database or version`;
    say(`${cause}. Reading the logs again; nothing will count twice.`);
  } catch {
    say(`${path} is damaged. Reading the logs again; nothing will count twice.`);
  }
  return fresh;
}

/** JSON with a line per source. */
export function saveWatermark(path: string, { database, projects, sources }: Watermark): void {
  const head = JSON.stringify({ version: VERSION, database, projects }).slice(0, -1);
  const lines = [...sources].map(
    ([source, mark]) => `  ${JSON.stringify(isForgotten(mark) ? hidden(source) : source)}: ${JSON.stringify(mark)}`,
  );
  writePrivate(path, `${head},"sources":{\n${lines.join(',\n')}\n}}\n`);
}

function byPath(saved: Record<string, Mark>, files: string[]): Map<string, Mark> {
  const marks = Object.entries(saved);
  const named = new Map(marks.filter(([source]) => !source.startsWith(HIDDEN)));
  for (const file of named.size < marks.length ? files : []) {
    const mark = named.has(file) ? undefined : saved[hidden(file)];
    if (mark) named.set(file, mark);
  }
  return named;
}

function isForgotten({ cursor, skipped }: Mark): boolean {
  return cursor === undefined && skipped?.every(({ reason }) => reason === 'forgotten') === true;
}

/** A log's path names its project and its conversation. */
function hidden(path: string): string {
  return HIDDEN + digest(path);
}
