import { groupBy } from '../common/collections.js';
import type { Candidate } from '../learn/mine/types.js';
import type { WriterName } from './attempts.js';
import type { Database } from './database.js';

/**
 * `written` and `revised`: the skill carries the candidates. `duplicate`: someone else's skill does the job.
 * `declined`: the writer found nothing worth keeping. `refused`: a gate said no. `failed`: the model call did.
 */
export type Outcome = 'written' | 'revised' | 'duplicate' | 'declined' | 'refused' | 'failed';

export interface NewVerdict {
  job: string;
  project: string | null;
  at: number;
  writer: WriterName;
  outcome: Outcome;
  /** The skill that was written, revised or duplicated, or the name of the draft that was refused. */
  skill: string | null;
  /** For `failed`, the kind of failure. */
  reason: string;
  /** As they were then, the leading one first. */
  candidates: Candidate[];
  /** The conversations of pitfalls that the writer was told of, and that another skill carries. */
  alsoCites?: string[];
}

export type Verdict = NewVerdict & { id: number };

/** The job's attempts that had no verdict yet become this one's. */
export function addVerdict(db: Database, library: string, verdict: NewVerdict): void {
  const { job, project, at, writer, outcome, skill, reason, candidates, alsoCites = [] } = verdict;
  db.transaction(() => {
    const { id } = db.run(
      `INSERT INTO verdicts (library, job, project, at, writer, outcome, skill, reason, also_cites)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[library, job, project, at, writer, outcome, skill, reason, JSON.stringify(alsoCites)],
    );
    for (const [position, candidate] of candidates.entries()) {
      db.run('INSERT INTO verdict_candidates VALUES (?, ?, ?)', id, position, JSON.stringify(candidate));
    }
    db.run('UPDATE attempts SET verdict = ? WHERE library = ? AND job = ? AND verdict IS NULL', id, library, job);
  });
}

/** Oldest first. */
export function listVerdicts(db: Database, library: string): Verdict[] {
  const candidates = groupBy(
    db.all<{ verdict: number; candidate: string }>(
      `SELECT verdict, candidate FROM verdict_candidates JOIN verdicts ON id = verdict
       WHERE library = ? ORDER BY verdict, position`,
      library,
    ),
    (row) => row.verdict,
  );
  return db
    .all<Omit<Verdict, 'candidates' | 'alsoCites'> & { alsoCites: string }>(
      `SELECT id, job, project, at, writer, outcome, skill, reason, also_cites AS alsoCites
       FROM verdicts WHERE library = ? ORDER BY id`,
      library,
    )
    .map((row) => ({
      ...row,
      alsoCites: JSON.parse(row.alsoCites),
      candidates: (candidates.get(row.id) ?? []).map((one) => JSON.parse(one.candidate)),
    }));
}
