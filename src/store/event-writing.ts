import { compareText } from '../common/collections.js';
import type { Conversation, LogEvent } from '../common/events.js';
import type { Database } from './database.js';
import { originalOf } from './twins.js';

/** What one file has newly shown of one conversation. */
export interface ConversationUpdate extends Pick<Conversation, 'id' | 'agent' | 'format' | 'folder' | 'headless'> {
  rendered: boolean;
  anonymous?: 'dated' | 'undated';
  source: { path: string; usual: boolean };
  events: Map<string, { event: LogEvent; position: number }>;
  retracted: string[];
}

export interface Saved {
  isNewConversation: boolean;
  /** Those that no conversation held before. */
  newEvents: LogEvent[];
}

interface Stored {
  key: number;
  format: string;
  rendered: number;
  has_main: number;
  shares_history: number;
  pruned_until: number;
}

// An older copy of a file may be read after a newer one, so an event is only ever replaced by a fuller one.
const UPSERT_EVENTS = `
  INSERT INTO events (conversation, id, kind, at, position, data)
  SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value -> 4 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET at = excluded.at, position = excluded.position, data = excluded.data
  WHERE data != excluded.data AND iif(kind = 'reply', excluded.at >= at,
    (excluded.data ->> 'outcome' IS NOT 'unknown' OR data ->> 'outcome' IS 'unknown')
    AND (excluded.data ->> 'expanded' IS NOT NULL OR data ->> 'expanded' IS NULL))`;

/** Idempotent, and the same in the end whatever order updates come in. Call it inside a transaction. */
export function saveUpdate(db: Database, update: ConversationUpdate): Saved {
  const stored = db.get<Stored>('SELECT * FROM conversations WHERE id = ?', update.id);
  const otherForm = stored?.format === update.format ? undefined : stored;
  const better = update.anonymous && !stored ? originalOf(db, update.id) : betterForm(update, otherForm);
  if (better !== undefined) addSource(db, better, update);
  const events = [...update.events.values()].filter(({ event }) => event.at > (stored?.pruned_until || -Infinity));
  if (better !== undefined || (!stored && events.length === 0)) return { isNewConversation: false, newEvents: [] };
  if (otherForm?.rendered) db.run('DELETE FROM events WHERE conversation = ?', otherForm.key);

  const hasMain = events.some(({ event }) => !event.bySubagent);
  const key = events.length > 0 ? upsertConversation(db, update, hasMain) : (stored?.key ?? 0);
  addSource(db, key, update);
  const holders = db.all<{ id: string; shared: number }>(
    `SELECT e.id, max(e.conversation != ?) AS shared FROM json_each(?) wanted CROSS JOIN events e ON e.id = wanted.value
     GROUP BY e.id`,
    key,
    JSON.stringify([...update.events.keys()]),
  );
  const rows = events.map(({ event: { id, kind, at, ...data }, position }) => [id, kind, at, position, data]);
  const changes = retract(db, key, update.retracted) + db.run(UPSERT_EVENTS, key, JSON.stringify(rows)).changes;
  if (changes > 0) {
    db.run('UPDATE conversations SET revision = revision + 1 WHERE key = ?', key);
    if (stored?.shares_history || holders.some(({ shared }) => shared)) settleSharedHistory(db, key);
  }
  const known = new Set(holders.map(({ id }) => id));
  return {
    isNewConversation: hasMain && !stored?.has_main,
    newEvents: otherForm ? [] : events.map(({ event }) => event).filter(({ id }) => !known.has(id)),
  };
}

/** A file that `--logs` named first may turn out to be among the usual ones. */
export function markUsual(db: Database, paths: string[]): void {
  db.run(
    'UPDATE sources SET usual = 1 WHERE NOT usual AND path IN (SELECT value FROM json_each(?))',
    JSON.stringify(paths),
  );
}

/** The stored form of the same conversation, if this one gives way to it. */
function betterForm(update: ConversationUpdate, other: Stored | undefined): number | undefined {
  if (other?.rendered && other.pruned_until > 0) return other.key;
  return other && update.rendered && (!other.rendered || other.format < update.format) ? other.key : undefined;
}

function upsertConversation(db: Database, update: ConversationUpdate, hasMain: boolean): number {
  let [first, last] = [Infinity, 0];
  for (const { event } of update.events.values()) [first, last] = [Math.min(first, event.at), Math.max(last, event.at)];
  const row = db.get<{ key: number }>(
    `INSERT INTO conversations (id, agent, format, folder, headless, rendered, has_main, started_at, ended_at, anonymous)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET agent = excluded.agent, format = excluded.format, rendered = excluded.rendered,
       folder = iif(excluded.folder != '' AND (folder = '' OR rendered > excluded.rendered
                    OR (excluded.started_at, excluded.folder) < (started_at, folder)), excluded.folder, folder),
       headless = iif(rendered > excluded.rendered, excluded.headless, min(headless, excluded.headless)),
       has_main = max(has_main, excluded.has_main),
       started_at = min(started_at, excluded.started_at), ended_at = max(ended_at, excluded.ended_at)
     RETURNING key`,
    ...[update.id, update.agent, update.format, update.folder, update.headless, update.rendered, hasMain, first, last],
    update.anonymous,
  );
  return row?.key ?? 0;
}

function addSource(db: Database, key: number, { source }: ConversationUpdate): void {
  db.run(
    `INSERT INTO sources (path, conversation, usual) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET usual = max(usual, excluded.usual)`,
    source.path,
    key,
    source.usual,
  );
}

function retract(db: Database, key: number, ids: string[]): number {
  if (ids.length === 0) return 0;
  const sql = 'DELETE FROM events WHERE conversation = ? AND id IN (SELECT value FROM json_each(?))';
  return db.run(sql, key, JSON.stringify(ids)).changes;
}

/** A fork has no marker. Of conversations that share events, the original is the one that went its own way first. */
function settleSharedHistory(db: Database, key: number): void {
  const family = db.all<{ key: number; id: string; size: number; ownFrom: number | null }>(
    `WITH RECURSIVE family (key) AS (
       SELECT ? UNION SELECT other.conversation FROM family
       CROSS JOIN events e ON e.conversation = family.key CROSS JOIN events other ON other.id = e.id)
     SELECT key, c.id, count(*) AS size,
       min(iif(EXISTS (SELECT 1 FROM events o WHERE o.id = e.id AND o.conversation != key), NULL, at)) AS ownFrom
     FROM family JOIN conversations c USING (key) CROSS JOIN events e ON e.conversation = key GROUP BY key`,
    key,
  );
  family.sort((a, b) => (a.ownFrom ?? 0) - (b.ownFrom ?? 0) || a.size - b.size || compareText(a.id, b.id));
  for (const [index, member] of family.entries()) {
    const elders = JSON.stringify(family.slice(0, index).map((elder) => elder.key));
    db.run(
      `UPDATE events SET copied = EXISTS (SELECT 1 FROM events o WHERE o.id = events.id
         AND +o.conversation IN (SELECT value FROM json_each(?))) WHERE conversation = ?`,
      elders,
      member.key,
    );
    db.run('UPDATE conversations SET shares_history = 1, revision = revision + 1 WHERE key = ?', member.key);
  }
}
