import type { Database } from './database.js';

export interface Clock {
  /** When the curator first met the skill, which stands in for a missing `created`. */
  firstMet: number;
  /** Spans in which the model could not see its description. One with no end is still going. */
  unseen: { from: number; to?: number }[];
}

export function listClocks(db: Database, library: string): Map<string, Clock> {
  const rows = db.all<{ skill: string; firstMet: number; unseen: string }>(
    'SELECT skill, first_met AS firstMet, unseen FROM clocks WHERE library = ?',
    library,
  );
  return new Map(rows.map(({ skill, firstMet, unseen }) => [skill, { firstMet, unseen: JSON.parse(unseen) }]));
}

/** Replaces them all, so a skill that is gone leaves no clock for a namesake to inherit. */
export function saveClocks(db: Database, library: string, clocks: Map<string, Clock>): void {
  db.transaction(() => {
    db.run('DELETE FROM clocks WHERE library = ?', library);
    for (const [skill, { firstMet, unseen }] of clocks) {
      db.run('INSERT INTO clocks VALUES (?, ?, ?, ?)', library, skill, firstMet, JSON.stringify(unseen));
    }
  });
}
