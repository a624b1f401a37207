import { randomUUID } from 'node:crypto';
import type { Database } from './database.js';
import { type ProposalState, setProposalState } from './proposals.js';
import { currentRuns } from './runs.js';
import { type SkillRecord, setRecord } from './skills.js';

/** An absent `before` or `after` means that there is no such file. */
export type FileStep =
  | { do: 'write'; path: string; before?: string; after?: string }
  | { do: 'move'; from: string; to: string }
  | { do: 'copy' | 'remove-copy'; from: string; to: string };

export type RecordStep =
  | { do: 'record'; name: string; before?: SkillRecord; after?: SkillRecord }
  | { do: 'decide'; id: string; before: ProposalState; after: ProposalState; remark?: string };

export type JournalStep = FileStep | RecordStep;

export interface Change {
  /** One word, such as `publish`, `stale` or `merge`. */
  kind: string;
  /** For a person: `Published ship-it`. */
  summary: string;
  skills: string[];
  steps: JournalStep[];
  /** The entry that it takes back. */
  undoes?: number;
}

export interface JournalEntry extends Omit<Change, 'steps' | 'undoes'> {
  id: number;
  at: number;
  undone: boolean;
  /** The same for all the changes of one night or curation. */
  run: string | null;
}

/** Marks every change that `work` makes as one run's. What another process does meanwhile is not among them. */
export async function journalingRun<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  currentRuns.set(db, randomUUID());
  try {
    return await work();
  } finally {
    currentRuns.delete(db);
  }
}

export function beginEntry(db: Database, library: string, change: Change, at: number): number {
  const { kind, summary, skills, steps, undoes } = change;
  return db.run(
    'INSERT INTO journal (library, at, kind, summary, skills, steps, undoes, run) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    library,
    at,
    kind,
    summary,
    JSON.stringify(skills),
    JSON.stringify(steps),
    undoes,
    currentRuns.get(db),
  ).id;
}

export function noteProgress(db: Database, id: number, stepsMade: number): void {
  db.run('UPDATE journal SET progress = ? WHERE id = ?', stepsMade, id);
}

/** Records change together with the entry's end, so they never tell of files that are not there yet. */
export function finishEntry(db: Database, library: string, id: number, steps: JournalStep[]): void {
  db.transaction(() => {
    for (const step of steps) {
      if (step.do === 'record') setRecord(db, library, step.name, step.after);
      if (step.do === 'decide') setProposalState(db, library, step.id, step.after, step.remark);
    }
    db.run('UPDATE journal SET progress = NULL WHERE id = ?', id);
  });
}

export function dropEntry(db: Database, id: number): void {
  db.run('DELETE FROM journal WHERE id = ?', id);
}

export function unfinishedEntries(db: Database, library: string): { id: number; summary: string; progress: number }[] {
  return db.all('SELECT id, summary, progress FROM journal WHERE library = ? AND progress IS NOT NULL', library);
}

export function stepsOf(db: Database, id: number): JournalStep[] {
  return JSON.parse(db.get<{ steps: string }>('SELECT steps FROM journal WHERE id = ?', id)?.steps ?? '[]');
}

/** A library's history, oldest first. An undo is no entry of its own here: it marks the one that it took back. */
export function listJournal(db: Database, library: string): JournalEntry[] {
  return db
    .all<Omit<JournalEntry, 'skills' | 'undone'> & { skills: string; undone: number }>(
      `SELECT id, at, kind, summary, skills, run, EXISTS (SELECT 1 FROM journal u WHERE u.undoes = j.id) AS undone
       FROM journal j WHERE library = ? AND progress IS NULL AND undoes IS NULL ORDER BY id`,
      library,
    )
    .map((row) => ({ ...row, skills: JSON.parse(row.skills), undone: Boolean(row.undone) }));
}
