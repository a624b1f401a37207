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

export function lastSuccess(db: Database, library: string): number | undefined {
  const sql = 'SELECT max(ended_at) AS at FROM runs WHERE library = ? AND error IS NULL';
  return db.get<{ at: number | null }>(sql, library)?.at ?? undefined;
}
