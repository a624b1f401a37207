import { groupBy } from '../../common/collections.js';
import { parseJson } from '../../common/files.js';
import { digest } from '../../common/text/hash.js';
import { queryJson } from '../../store/conversations.js';
import type { Database } from '../../store/database.js';
import { type Fields, fieldsOf, isFields, stringOf } from '../common/json.js';
import type { EventSink, LogReader, Reading } from '../reader.js';
import { recordSession } from './session.js';

/** Session id → a digest of its rows' count and times. Rows change in place, so a changed session is read again. */
type Cursor = Record<string, string>;

type Row = [rowid: number, value: string];

const BATCH_ROWS = 100;
/** Other tables hold credentials, and are never queried. */
const SESSION_TABLES = ['session', 'session_v2'];
const ROW_TABLES = ['message', 'part', 'session_message'];

export const opencodeDatabaseReader: LogReader<Cursor> = {
  format: 'opencode',
  mayHold: (path) => /\.(?:db|sqlite3?)$/i.test(path),
  recognises: (head, path) =>
    head.toString('latin1', 0, 15) === 'SQLite format 3' &&
    (/opencode[^/]*$/i.test(path) || /CREATE TABLE [`"]?(?:session_message|part)\b/i.test(head.toString('latin1'))),
  companions: (path) => [`${path}-wal`],
  async read(file, cursor, sink) {
    // The second thread reads no database, and should not wait for the store to load.
    const { withSnapshot } = await import('./snapshot.js');
    return withSnapshot(file.path, (db) => new Tables(db).read(cursor ?? {}, sink));
  },
};

class Tables {
  readonly #db: Database;
  readonly #names: Set<string>;
  #bytes = 0;
  #broken = 0;

  constructor(db: Database) {
    this.#db = db;
    this.#names = new Set(db.all<{ name: string }>('SELECT name FROM sqlite_master').map(({ name }) => name));
  }

  read(before: Cursor, sink: EventSink): Reading<Cursor> {
    // An upgraded database keeps its frozen 1.x rows under the same ids, so the later table wins.
    const rows = SESSION_TABLES.flatMap((table) => this.#select(table, '*'));
    const sessions = new Map(rows.map((row) => [stringOf(row.id), row]));
    const changes = groupBy(
      ROW_TABLES.flatMap((table) =>
        this.#select(table, 'session_id, count(*), max(time_updated)', 'GROUP BY session_id'),
      ),
      (row) => row.session_id,
    );
    const cursor: Cursor = {};
    for (const [id, session] of sessions) {
      cursor[id] = digest(JSON.stringify([session.time_updated, changes.get(id)]), 8);
      if (cursor[id] !== before[id]) recordSession(session, this.#messagesOf(id), sink, rootOf(session, sessions));
    }
    return { cursor, bytes: this.#bytes, skippedLines: this.#broken };
  }

  /** A few rows at a time, as a session may be larger than memory. */
  *#messagesOf(session: string): Generator<Fields> {
    // One JSON text takes far less memory than a row each.
    const rowsOf = (table: string, column: string, order = 'time_created'): Row[] => {
      if (!this.#names.has(table)) return [];
      const rows = `SELECT rowid AS row, ${column} AS value FROM ${table} WHERE session_id = ? ORDER BY ${order}, id`;
      return queryJson(this.#db, `SELECT json_group_array(json_array(row, value)) AS json FROM (${rows})`, session);
    };
    const hasOrder = this.#db.get("SELECT 1 FROM pragma_table_info('session_message') WHERE name = 'seq'");
    const current = rowsOf('session_message', 'type', hasOrder ? 'seq' : undefined);
    // Late 1.x versions write some rows there too, such as a change of model, while the conversation is in `message`.
    if (current.some(([, type]) => type === 'user' || type === 'assistant')) {
      yield* this.#dataOf('session_message', current);
      return;
    }
    const parts = groupBy(rowsOf('part', 'message_id'), ([, message]) => message);
    const messages = rowsOf('message', 'id');
    const inOrder = this.#dataOf(
      'part',
      messages.flatMap(([, id]) => parts.get(id) ?? []),
    );
    for (const message of this.#dataOf('message', messages)) {
      yield { ...message, parts: parts.get(stringOf(message.id))?.map(() => inOrder.next().value) };
    }
  }

  /** Each row's columns together with the fields of its `data`. */
  *#dataOf(table: string, rows: Row[]): Generator<Fields> {
    const listed = `JOIN json_each(?) wanted ON ${table}.rowid = wanted.value ORDER BY wanted.key`;
    for (let from = 0; from < rows.length; from += BATCH_ROWS) {
      const batch = JSON.stringify(rows.slice(from, from + BATCH_ROWS).map(([row]) => row));
      for (const { data, ...columns } of this.#select(table, `${table}.*`, listed, batch)) {
        const fields = parseJson(stringOf(data));
        this.#bytes += Buffer.byteLength(stringOf(data));
        if (!isFields(fields)) this.#broken++;
        yield { ...fieldsOf(fields), ...columns };
      }
    }
  }

  #select(table: string, columns: string, rest = '', ...values: string[]): Fields[] {
    return this.#names.has(table) ? this.#db.all<Fields>(`SELECT ${columns} FROM ${table} ${rest}`, ...values) : [];
  }
}

function rootOf(session: Fields, sessions: Map<string, Fields>): Fields | undefined {
  const ancestors = new Set<Fields>();
  let parent = sessions.get(stringOf(session.parent_id));
  for (; parent && !ancestors.has(parent); parent = sessions.get(stringOf(parent.parent_id))) ancestors.add(parent);
  return [...ancestors].at(-1);
}
