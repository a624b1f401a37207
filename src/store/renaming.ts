import type { Database } from './database.js';

/** The columns of JSON in which a `project` key, at any depth, holds a project's name. */
const JSON_COLUMNS = [
  { table: 'lessons', column: 'data', key: 'id' },
  { table: 'skills', column: 'data', key: 'library || name' },
  { table: 'proposals', column: 'data', key: 'library || id' },
  { table: 'journal', column: 'steps', key: 'id' },
  { table: 'failures', column: 'data', key: 'id' },
];

/** Files all that is stored under an old name under the new one, at once, so that two names may swap. */
export function renameProjects(db: Database, names: Map<string, string>): void {
  if (names.size === 0) return;
  const renamed = (key: string, value: unknown): unknown =>
    key === 'project' && typeof value === 'string' ? (names.get(value) ?? value) : value;
  for (const { table, column, key } of JSON_COLUMNS) {
    for (const row of db.all<{ key: string; json: string }>(`SELECT ${key} AS key, ${column} AS json FROM ${table}`)) {
      const json = JSON.stringify(JSON.parse(row.json, renamed));
      if (json !== row.json) db.run(`UPDATE ${table} SET ${column} = ? WHERE ${key} = ?`, json, row.key);
    }
  }
  for (const table of ['lessons', 'verdicts', 'attempts']) {
    const sql = `UPDATE ${table} SET project = name.value FROM json_each(?) AS name WHERE project = name.key`;
    db.run(sql, JSON.stringify(Object.fromEntries(names)));
  }
}
