import type { Database } from './database.js';

export interface Use {
  skill: string;
  conversation: string;
  at: number;
  /** `tool`, `typed`, `read`, `script`, or the word given to `recordUse`. */
  via: string;
}

/** A use that no event shows by itself. It counts once per conversation and `via`, however often it is recorded. */
export function recordUse(db: Database, library: string, { skill, conversation, via, at }: Use): void {
  db.run(
    `INSERT INTO uses SELECT ?, ?, key, ?, ? FROM conversations WHERE id = ?
     ON CONFLICT DO UPDATE SET at = max(at, excluded.at)`,
    library,
    skill,
    via,
    at,
    conversation,
  );
}

export function recordedUses(db: Database, library: string, until: number): Use[] {
  return db.all(
    `SELECT skill, c.id AS conversation, at, via FROM uses u JOIN conversations c ON c.key = u.conversation
     WHERE library = ? AND at <= ?`,
    library,
    until,
  );
}
