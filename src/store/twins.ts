import { queryJson } from './conversations.js';
import type { Database } from './database.js';

/** One saved form of a conversation, as far as matching by content needs it. */
export interface Form {
  id: string;
  format: string;
  project: string;
  anonymous: 'dated' | 'undated' | null;
  startedAt: number;
  endedAt: number;
  /** The starts of its prompts, or the headings of the plans that stood for them, in order. */
  prompts: string[];
  /** The formats of the renderings that have been folded into it. */
  folded: string[];
}

/** Those that may newly match: renderings with no id and what has changed, or all when such a rendering has changed. */
export function listForms(db: Database): Form[] {
  if (!db.get('SELECT 1 FROM conversations WHERE anonymous IS NOT NULL LIMIT 1')) return [];
  return queryJson(
    db,
    `SELECT json_group_array(json_object('id', id, 'format', format, 'anonymous', anonymous,
       'project', coalesce((SELECT project FROM folders WHERE path = folder), ''),
       'startedAt', started_at, 'endedAt', ended_at,
       'prompts', json((SELECT json_group_array(text) FROM (
         SELECT substr((data ->> 'text') || coalesce(data ->> 'topic', ''), 1, 400) AS text FROM events
         WHERE conversation = key AND kind = 'prompt' ORDER BY at, position))),
       'folded', json((SELECT json_group_array(t.format) FROM twins t WHERE t.conversation = key)))) AS json
     FROM conversations WHERE has_main AND (anonymous NOT NULL OR clues_revision != revision
       OR EXISTS (SELECT 1 FROM conversations WHERE anonymous NOT NULL AND clues_revision != revision))`,
  );
}

/** The rendering's files become the original's, and its own events go. */
export function foldInto(db: Database, twin: Form, original: Form): void {
  const keyOf = (id: string): number | undefined =>
    db.get<{ key: number }>('SELECT key FROM conversations WHERE id = ?', id)?.key;
  const [from, to] = [keyOf(twin.id), keyOf(original.id)];
  db.run('UPDATE OR IGNORE sources SET conversation = ? WHERE conversation = ?', to, from);
  db.run('UPDATE twins SET conversation = ? WHERE conversation = ?', to, from);
  db.run('INSERT INTO twins VALUES (?, ?, ?)', twin.id, twin.format, to);
  db.run('DELETE FROM conversations WHERE key = ?', from);
}

/** The key of the conversation that a rendering was folded into. */
export function originalOf(db: Database, id: string): number | undefined {
  return db.get<{ key: number }>('SELECT conversation AS key FROM twins WHERE id = ?', id)?.key;
}
