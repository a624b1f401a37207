import { DAY_MS } from '../common/time.js';
import type { Database } from './database.js';

export interface RunSummary {
  published: string[];
  waiting: string[];
  refused: string[];
  calls: number;
  costUsd: number;
}

/** One nightly run. It has no end while it is going on, or when it was killed. */
export interface Run {
  startedAt: number;
  endedAt: number | null;
  result: RunSummary | null;
  error: string | null;
}

/** The night or curation that is going on through a connection. Its changes and proposals are marked with it. */
export const currentRuns = new WeakMap<Database, string>();

export function startRun(db: Database, library: string, at: number): number {
  return db.run('INSERT INTO runs (library, started_at) VALUES (?, ?)', library, at).id;
}

export function endRun(db: Database, id: number, at: number, end: { result?: RunSummary; error?: string }): void {
  const result = end.result && JSON.stringify(end.result);
  db.run('UPDATE runs SET ended_at = ?, result = ?, error = ? WHERE id = ?', at, result, end.error, id);
}

/** Newest first. */
export function recentRuns(db: Database, library: string, limit: number): Run[] {
  return db
    .all<Omit<Run, 'result'> & { result: string | null }>(
      `SELECT started_at AS startedAt, ended_at AS endedAt, result, error FROM runs
       WHERE library = ? ORDER BY id DESC LIMIT ?`,
      library,
      limit,
    )
    .map((row) => ({ ...row, result: JSON.parse(row.result ?? 'null') }));
}

/** Today, for what age takes away for good: at most a week past a run of an earlier day, in case the clock is wrong. */
export function believedNow(db: Database, now: number): number {
  const last = db.get<{ at: number | null }>('SELECT max(ended_at) AS at FROM runs WHERE ended_at < ?', now - DAY_MS);
  return Math.min(now, (last?.at ?? now) + 7 * DAY_MS);
}

export function lastSuccess(db: Database, library: string): number | undefined {
  const sql = 'SELECT max(ended_at) AS at FROM runs WHERE library = ? AND error IS NULL';
  return db.get<{ at: number | null }>(sql, library)?.at ?? undefined;
}
