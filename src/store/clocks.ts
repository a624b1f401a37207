import type { Database } from './database.js';

export interface Clock {
  /** When the curator first met the skill: for one that was not published here, its adoption. */
  firstMet: number;
  /** Spans in which the model could not see its description. One with no end is still going. */
  unseen: { from: number; to?: number }[];
  /** For a stale skill: when it was first said to be going, and the earliest time at which it can. */
  warnedAt?: number | null;
  archiveAt?: number | null;
}

export function listClocks(db: Database, library: string): Map<string, Clock> {
  const rows = db.all<Omit<Clock, 'unseen'> & { skill: string; unseen: string }>(
    `SELECT skill, first_met AS firstMet, unseen, warned_at AS warnedAt, archive_at AS archiveAt
     FROM clocks WHERE library = ?`,
    library,
  );
  return new Map(rows.map(({ skill, unseen, ...clock }) => [skill, { ...clock, unseen: JSON.parse(unseen) }]));
}

/** Replaces them all, so a skill that is gone leaves no clock for a namesake to inherit. */
export function saveClocks(db: Database, library: string, clocks: Map<string, Clock>): void {
  db.transaction(() => {
    db.run('DELETE FROM clocks WHERE library = ?', library);
    for (const [skill, { firstMet, unseen, warnedAt, archiveAt }] of clocks) {
      const values = [library, skill, firstMet, JSON.stringify(unseen), warnedAt ?? null, archiveAt ?? null];
      db.run('INSERT INTO clocks VALUES (?, ?, ?, ?, ?, ?)', ...values);
    }
  });
}
