import { queryJson } from './conversations.js';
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

export interface Verdict extends NewVerdict {
  id: number;
  /** Version 0.1 also told a writer of pitfalls that another skill carries. These are their conversations. */
  alsoCites: string[];
}

export type WriterName = 'claude' | 'offline';
export type GateName = 'form' | 'privacy' | 'grounding' | 'novelty' | 'review';

export interface GateResult {
  gate: GateName;
  /** Empty when it passed. */
  problems: string[];
}

/** One text that a writer gave. */
export interface Attempt {
  /** Redacted, since it may be what the privacy gate refused. */
  text: string;
  gates: GateResult[];
}

/** With the attempts that led to it. */
export function addVerdict(db: Database, library: string, verdict: NewVerdict, attempts: Attempt[] = []): void {
  const { job, project, at, writer, outcome, skill, reason, lessons } = verdict;
  db.transaction(() => {
    const { id } = db.run(
      `INSERT INTO verdicts (library, job, project, at, writer, outcome, skill, reason, also_cites)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, '[]')`,
      ...[library, job, project, at, writer, outcome, skill, reason],
    );
    for (const lesson of lessons)
      db.run('INSERT INTO verdict_lessons VALUES (?, ?, ?)', id, lesson.id, lesson.conversations);
    const sql =
      'INSERT INTO attempts (verdict, library, job, project, at, writer, text, gates) VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
    for (const { text, gates } of attempts)
      db.run(sql, id, library, job, project, at, writer, text, JSON.stringify(gates));
  });
}

/** Oldest first. */
export function listVerdicts(db: Database, library: string): Verdict[] {
  return queryJson(
    db,
    `SELECT json_group_array(json_object('id', id, 'job', job, 'project', project, 'at', at, 'writer', writer,
       'outcome', outcome, 'skill', skill, 'reason', reason, 'alsoCites', json(also_cites),
       'lessons', json((SELECT json_group_array(json_object('id', lesson, 'conversations', conversations))
         FROM verdict_lessons WHERE verdict = v.id)))) AS json
     FROM (SELECT * FROM verdicts WHERE library = ? ORDER BY id) v`,
    library,
  );
}

/** Those that led to a verdict, oldest first. */
export function attemptsBehind(db: Database, verdict: number): Attempt[] {
  return db
    .all<{ text: string; gates: string }>('SELECT text, gates FROM attempts WHERE verdict = ? ORDER BY id', verdict)
    .map(({ text, gates }) => ({ text, gates: JSON.parse(gates) }));
}

/** Those by which a skill was written and revised. An earlier skill may have had its name. */
export function verdictsBehind(name: string, verdicts: Verdict[]): Verdict[] {
  const own = verdicts.filter(({ skill, outcome }) => skill === name && ['written', 'revised'].includes(outcome));
  const first = own.findLastIndex(({ outcome }) => outcome === 'written');
  return own.slice(Math.max(0, first));
}
