import type { Database } from './database.js';

/**
 * `written` and `revised`: a skill states the lessons. `duplicate`: someone else's skill does the job.
 * `declined`: the writer found nothing worth keeping. `refused`: a gate said no. `failed`: the model call did.
 */
export type VerdictOutcome = 'written' | 'revised' | 'duplicate' | 'declined' | 'refused' | 'failed';

export interface NewVerdict {
  /** The id of the leading lesson. */
  job: string;
  project: string | null;
  at: number;
  writer: WriterName;
  outcome: VerdictOutcome;
  /** The skill that was written, revised or duplicated, or the name of the draft that was refused. */
  skill: string | null;
  /** For `failed`, the kind of failure. */
  reason: string;
  /** With the number of conversations that each had then. */
  lessons: { id: string; conversations: number }[];
}

export type Verdict = NewVerdict & { id: number };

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

/** The job's attempts that had no verdict yet become this one's. */
export function addVerdict(db: Database, library: string, verdict: NewVerdict): void {
  const { job, project, at, writer, outcome, skill, reason, lessons } = verdict;
  db.transaction(() => {
    const { id } = db.run(
      `INSERT INTO verdicts (library, job, project, at, writer, outcome, skill, reason, also_cites)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, '[]')`,
      ...[library, job, project, at, writer, outcome, skill, reason],
    );
    for (const lesson of lessons)
      db.run('INSERT INTO verdict_lessons VALUES (?, ?, ?)', id, lesson.id, lesson.conversations);
    db.run('UPDATE attempts SET verdict = ? WHERE library = ? AND job = ? AND verdict IS NULL', id, library, job);
  });
}

/** Oldest first. */
export function listVerdicts(db: Database, library: string): Verdict[] {
  return db
    .all<Omit<Verdict, 'lessons'> & { lessons: string }>(
      `SELECT id, job, project, at, writer, outcome, skill, reason,
         (SELECT json_group_array(json_object('id', lesson, 'conversations', conversations))
          FROM verdict_lessons WHERE verdict = verdicts.id) AS lessons
       FROM verdicts WHERE library = ? ORDER BY id`,
      library,
    )
    .map((row) => ({ ...row, lessons: JSON.parse(row.lessons) }));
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
