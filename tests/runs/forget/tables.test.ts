import { expect, it } from 'vitest';
import { sandbox } from '../../support/sandbox.js';

// A new table fails this test until someone has decided what `harvest forget` does with it. Rows that refer to a
// conversation with ON DELETE CASCADE need no entry.
const ERASED_BY = {
  conversations: 'deleteConversations',
  folders: 'deleteConversations',
  lessons: 'eraseLessons',
  verdicts: 'reduceVerdict',
  verdict_lessons: 'reduceVerdict',
  attempts: 'reduceVerdict',
  skills: 'eraseMade',
  journal: 'deleteSkillHistory',
  proposals: 'deleteSkillHistory',
  merge_verdicts: 'deleteSkillHistory',
  embeddings: 'deleteSkillHistory',
  clocks: 'deleteSkillTraces',
  runs: 'deleteSkillTraces',
  bench_results: 'deleteBenchTraces',
  bench_answers: 'deleteBenchTraces',
  profile_entries: 'eraseFromProfile',
  profile_skills: 'eraseFromProfile',
};
const HOLDS_NOTHING_OF_A_CONVERSATION = ['facts', 'forgotten', 'muted', 'spend', 'bench_runs', 'profile_observations'];

it('accounts for every table', async () => {
  const { db } = await sandbox().context();
  const tables = db.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
  const parents = (table) =>
    db
      .all(`SELECT "table" AS parent FROM pragma_foreign_key_list(?) WHERE on_delete = 'CASCADE'`, table)
      .flatMap(({ parent }) => (parent === table ? [] : parent));
  const cascades = (table) => parents(table).some((parent) => parent === 'conversations' || cascades(parent));
  expect(tables.filter((table) => !cascades(table)).sort()).toEqual(
    [...Object.keys(ERASED_BY), ...HOLDS_NOTHING_OF_A_CONVERSATION].sort(),
  );
});
