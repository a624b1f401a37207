import { LISTED, queryJson } from './conversations.js';
import type { Database } from './database.js';
import { gatherClues } from './folders.js';

/** What goes of one conversation. */
export interface Pruning {
  conversation: string;
  /** Events that go whole. */
  deleted: string[];
  /** Events that stay outside any episode, without what the person or a tool said in them. */
  reduced: string[];
}

/** The ids of the conversations that have not been through pruning, or have gone on since. */
export function unprunedConversations(db: Database): Set<string> {
  return new Set(queryJson(db, 'SELECT json_group_array(id) AS json FROM conversations WHERE pruned_until < ended_at'));
}

/** The episodes and events behind a lesson or a reviewed failure, in any library and logs. */
export function citedIds(db: Database): string[] {
  return queryJson(
    db,
    `SELECT json_group_array(id) AS json FROM (
       SELECT episode AS id FROM sightings UNION SELECT one.value FROM sightings, json_each(events) one
       UNION SELECT one.value ->> 'episode' FROM failures, json_each(data, '$.episodes') one)`,
  );
}

export function savePrunings(db: Database, prunings: Pruning[]): void {
  // Otherwise the text would linger in the pages that this frees.
  db.exec('PRAGMA secure_delete = ON');
  db.transaction(() => {
    gatherClues(db);
    for (const { conversation, deleted, reduced } of prunings) {
      const gone = JSON.stringify([...deleted, ...reduced]);
      // A fork's copies go too, or they would become its own.
      db.run(
        `UPDATE conversations SET revision = revision + 1 WHERE key IN (SELECT conversation FROM events WHERE id IN ${LISTED})`,
        gone,
      );
      db.run(`DELETE FROM events WHERE id IN ${LISTED}`, JSON.stringify(deleted));
      db.run(
        `UPDATE events SET pruned = 1, data = json_replace(json_remove(data, '$.args', '$.output', '$.topic',
           '$.warnings', '$.diagnosis', '$.answers', '$.suggestedBy'), '$.text', '')
         WHERE id IN ${LISTED}`,
        JSON.stringify(reduced),
      );
      db.run('UPDATE conversations SET pruned_until = ended_at WHERE id = ?', conversation);
    }
  });
}
