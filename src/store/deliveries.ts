import type { Trigger } from '../common/lesson.js';
import type { Database } from './database.js';

/** Something that a hook gave the agent. */
export interface Delivery {
  conversation: string;
  /** The moment at which it was told: `output` for any lesson told on its error, `stop` when a call was denied. */
  via: Trigger['kind'] | 'stop';
  skill: string;
  /** Its id, or `-` for a line that has none. */
  lesson: string;
  /** When it was first given so, to the second. Version 0.1 did not note it. */
  at?: number;
}

/** One whose conversation has not been read, or never will be, is left out. */
export function addDeliveries(db: Database, library: string, deliveries: Delivery[]): void {
  if (deliveries.length === 0) return;
  db.run(
    `INSERT OR IGNORE INTO deliveries
     SELECT ?, c.key, value ->> 'via', value ->> 'skill', value ->> 'lesson', value ->> 'at'
     FROM json_each(?) CROSS JOIN conversations c ON c.id = value ->> 'conversation'`,
    library,
    JSON.stringify(deliveries),
  );
}

export function listDeliveries(db: Database, library: string): Delivery[] {
  const rows = db.all<Delivery>(
    `SELECT c.id AS conversation, via, skill, lesson, d.at FROM deliveries d
     JOIN conversations c ON c.key = d.conversation WHERE library = ?`,
    library,
  );
  return rows.map((row) => ({ ...row, at: row.at ?? undefined }));
}

/**
 * Erases proposed edits to instructions that were not decided, which the next night makes again from what is left,
 * and for a forgotten project those that were, with their place in the journal.
 */
export function forgetInstructionEdits(db: Database, project: string | undefined): void {
  const theirs = `data ->> 'kind' = 'instructions' AND (state IN ('open', 'withdrawn') OR
    CASE WHEN json_valid(subject) THEN subject ->> 0 = ? END)`;
  db.run(
    `DELETE FROM journal WHERE EXISTS (SELECT 1 FROM proposals p WHERE ${theirs} AND instr(steps, p.id))`,
    project,
  );
  db.run(`DELETE FROM proposals WHERE ${theirs}`, project);
}
