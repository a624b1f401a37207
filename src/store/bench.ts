import { DAY_MS } from '../common/time.js';
import type { Database } from './database.js';

export type CaseStatus = 'pass' | 'fail' | 'skipped';

export interface CaseResult {
  id: string;
  kind: 'route' | 'response';
  /** The skill that the case is about, or `no-skill`. */
  skill: string;
  split: 'development' | 'validation';
  status: CaseStatus;
  /** Why it failed or was skipped. */
  reasons: string[];
  /** Of a route case. */
  router?: 'lexical' | 'model';
  selected?: string[];
  /** Of a response case. */
  response?: string;
  withoutSkill?: CaseStatus;
  /** Its status when it was last decided, in an earlier run of the same series. */
  previous?: CaseStatus;
}

/** Runs compare with each other only when all three are the same. */
export interface BenchSeries {
  skillsFolder: string;
  casesFolder: string;
  /** Null for the lexical router. */
  model: string | null;
}

export interface BenchRun extends BenchSeries {
  at: number;
  cases: CaseResult[];
}

/** In place of a model's name. As a series of its own, it uses up no regression that `harvest bench` would report. */
export const NIGHTLY = 'nightly';

/** Of each series. */
const RUNS_KEPT = 200;
const ANSWER_LIFE_MS = 90 * DAY_MS;

export function saveBenchRun(db: Database, { skillsFolder, casesFolder, model, at, cases }: BenchRun): void {
  db.transaction(() => {
    const { id } = db.run('INSERT INTO bench_runs VALUES (NULL, ?, ?, ?, ?)', skillsFolder, casesFolder, model, at);
    for (const { response: _, ...kept } of cases) {
      db.run('INSERT INTO bench_results VALUES (?, ?, ?, ?)', id, kept.id, kept.status, JSON.stringify(kept));
    }
    db.run(
      `DELETE FROM bench_runs WHERE id IN (
         SELECT id FROM bench_runs WHERE skills_folder = ? AND cases_folder = ? AND model IS ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
      ...[skillsFolder, casesFolder, model, RUNS_KEPT],
    );
    db.run('DELETE FROM bench_answers WHERE used_at < ?', at - ANSWER_LIFE_MS);
  });
}

export function hasRunByHand(db: Database, skillsFolder: string): boolean {
  return Boolean(db.get('SELECT 1 FROM bench_runs WHERE skills_folder = ? AND model IS NOT ?', skillsFolder, NIGHTLY));
}

/** Each case's latest pass or fail, so that a run which skipped it hides no regression. */
export function lastDecided(db: Database, series: BenchSeries, until: number): Map<string, CaseStatus> {
  // Beside max(), SQLite takes the other columns from the row that holds it.
  const rows = db.all<{ id: string; status: CaseStatus }>(
    `SELECT case_id AS id, status, max(run) FROM bench_results JOIN bench_runs ON bench_runs.id = run
     WHERE skills_folder = ? AND cases_folder = ? AND model IS ? AND at <= ? AND status != 'skipped' GROUP BY case_id`,
    series.skillsFolder,
    series.casesFolder,
    series.model,
    until,
  );
  return new Map(rows.map(({ id, status }) => [id, status]));
}

/** Case id → its status in the latest run of a series. */
export function lastStatuses(db: Database, series: BenchSeries, until: number): Map<string, CaseStatus> {
  const rows = db.all<{ id: string; status: CaseStatus }>(
    `SELECT case_id AS id, status FROM bench_results WHERE run = (
       SELECT max(id) FROM bench_runs WHERE skills_folder = ? AND cases_folder = ? AND model IS ? AND at <= ?)`,
    ...[series.skillsFolder, series.casesFolder, series.model, until],
  );
  return new Map(rows.map(({ id, status }) => [id, status]));
}

/** The latest runs on a folder of skills, oldest first. */
export function listBenchRuns(db: Database, skillsFolder: string, until: number, limit: number): BenchRun[] {
  return db
    .all<Omit<BenchRun, 'cases'> & { cases: string }>(
      `SELECT skills_folder AS skillsFolder, cases_folder AS casesFolder, model, at,
         (SELECT json_group_array(json(data)) FROM bench_results WHERE run = id) AS cases
       FROM bench_runs WHERE skills_folder = ? AND at <= ? ORDER BY id DESC LIMIT ?`,
      skillsFolder,
      until,
      limit,
    )
    .map((run) => ({ ...run, cases: JSON.parse(run.cases) }))
    .reverse();
}

export function getBenchAnswer<Answer>(db: Database, key: string): Answer | undefined {
  const row = db.get<{ answer: string }>('SELECT answer FROM bench_answers WHERE key = ?', key);
  return row && JSON.parse(row.answer);
}

export function putBenchAnswer(db: Database, key: string, answer: unknown, usedAt: number): void {
  db.run('INSERT OR REPLACE INTO bench_answers VALUES (?, ?, ?)', key, JSON.stringify(answer), usedAt);
}

/** An answer's key does not tell which case it was for, so all of them go. */
export function deleteBenchTraces(db: Database, caseIds: string[]): void {
  db.run('DELETE FROM bench_results WHERE case_id IN (SELECT value FROM json_each(?))', JSON.stringify(caseIds));
  db.run('DELETE FROM bench_answers');
}
