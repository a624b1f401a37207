import { groupBy } from '../common/collections.js';
import type { Hold, Lesson, Sighting } from '../common/lesson.js';
import { digest } from '../common/text/hash.js';
import { END_OF_TIME, LISTED, queryJson } from './conversations.js';
import type { Database } from './database.js';

/** In the order they were first saved. Evidence after `until` is left out. */
export function listLessons(db: Database, until = END_OF_TIME): Lesson[] {
  const sightings = queryJson<Sighting & { lesson: string }>(
    db,
    `SELECT json_group_array(json_patch('{}', json_object('lesson', lesson, 'conversation', id, 'episode', episode,
       'at', at, 'events', json(events), 'quote', quote))) AS json
     FROM (SELECT s.*, c.id FROM sightings s JOIN conversations c ON c.key = s.conversation WHERE at <= ? ORDER BY at)`,
    until,
  );
  const evidence = groupBy(sightings, ({ lesson }) => lesson);
  return db.all<{ id: string; data: string }>('SELECT id, data FROM lessons ORDER BY rowid').map(({ id, data }) => ({
    ...JSON.parse(data),
    evidence: (evidence.get(id) ?? []).map(({ lesson: _, ...sighting }) => sighting),
  }));
}

/** Evidence is only added to, so a run over some of the logs loses none. That of an erased conversation is left out. */
export function saveLessons(db: Database, lessons: Lesson[]): void {
  db.transaction(() => {
    for (const { evidence, ...lesson } of lessons) {
      db.run(
        'INSERT INTO lessons VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET project = excluded.project, data = excluded.data',
        lesson.id,
        lesson.project,
        JSON.stringify(lesson),
      );
      db.run(
        `INSERT OR REPLACE INTO sightings
         SELECT ?, c.key, value ->> 'episode', value ->> 'at', value -> 'events', value ->> 'quote'
         FROM json_each(?) CROSS JOIN conversations c ON c.id = value ->> 'conversation'`,
        lesson.id,
        JSON.stringify(evidence),
      );
    }
  });
}

export function setHold(db: Database, id: string, hold: Hold | undefined): void {
  const sql = "UPDATE lessons SET data = json_patch(json_remove(data, '$.hold'), ?) WHERE id = ?";
  db.run(sql, JSON.stringify({ hold }), id);
}

export function deleteLessons(db: Database, ids: string[]): void {
  db.run(`DELETE FROM lessons WHERE id IN ${LISTED}`, JSON.stringify(ids));
}

/** The same `seed` gives the same id on another machine, unless it is taken. */
export function mintId(seed: string, isTaken: (id: string) => boolean = () => false): string {
  let id = seed;
  do id = `c${digest(id, 7)}`;
  while (isTaken(id));
  return id;
}
