import type { Trigger } from '../common/lesson.js';
import { partsOf } from './conversations.js';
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

/**
 * The hooks know only the agent's own id, so of a conversation's parts the one in the lesson's project is taken, or else
 * the first. One whose conversation has not been read, or never will be, is left out.
 */
export function addDeliveries(db: Database, library: string, deliveries: Delivery[]): void {
  if (deliveries.length === 0) return;
  db.transaction(() => {
    for (const { conversation, via, skill, lesson, at } of deliveries) {
      const parts = partsOf(db, conversation);
      const project = db.get<{ project: string }>('SELECT project FROM lessons WHERE id = ?', lesson)?.project;
      const part = parts.find((one) => one.project === project) ?? parts[0];
      const sql = 'INSERT OR IGNORE INTO deliveries SELECT ?, key, ?, ?, ?, ? FROM conversations WHERE id = ?';
      db.run(sql, library, via, skill, lesson, at, part?.id);
    }
  });
}

export function listDeliveries(db: Database, library: string): Delivery[] {
  const rows = db.all<Delivery>(
    `SELECT c.id AS conversation, via, skill, lesson, d.at FROM deliveries d
     JOIN conversations c ON c.key = d.conversation WHERE library = ?`,
    library,
  );
  return rows.map((row) => ({ ...row, at: row.at ?? undefined }));
}
