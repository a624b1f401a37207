import type { Database } from './database.js';

export type WriterName = 'claude' | 'offline';
export type GateName = 'form' | 'privacy' | 'grounding' | 'novelty' | 'review';

export interface GateResult {
  gate: GateName;
  /** Empty when it passed. */
  problems: string[];
}

/** One text that a writer gave. */
export interface Attempt {
  job: string;
  project: string | null;
  at: number;
  writer: WriterName;
  /** Redacted, since it may be what the privacy gate refused. */
  text: string;
  gates: GateResult[];
}

export function addAttempt(db: Database, library: string, attempt: Attempt): void {
  const { job, project, at, writer, text, gates } = attempt;
  const sql = 'INSERT INTO attempts (library, job, project, at, writer, text, gates) VALUES (?, ?, ?, ?, ?, ?, ?)';
  db.run(sql, library, job, project, at, writer, text, JSON.stringify(gates));
}

/** Those that led to a verdict, oldest first. */
export function attemptsBehind(db: Database, verdict: number): Attempt[] {
  return db
    .all<Omit<Attempt, 'gates'> & { gates: string }>(
      'SELECT job, project, at, writer, text, gates FROM attempts WHERE verdict = ? ORDER BY id',
      verdict,
    )
    .map((row) => ({ ...row, gates: JSON.parse(row.gates) }));
}
