import { lineOf } from '../../src/common/lesson.js';
import { addLessons } from '../../src/library/lesson-changes.js';
import { mintId, saveLessons } from '../../src/store/lessons.js';

/** A lesson made directly. Its id follows from its advice. */
export function lesson(fields = {}) {
  const advice = fields.advice ?? 'Run `./scripts/seed-db.sh` before `make test`, which needs the tables.';
  return {
    id: mintId(advice),
    project: 'shop',
    kind: 'pitfall',
    author: 'harvested',
    foundBy: 'survey',
    title: advice,
    advice,
    trigger: { kind: 'start' },
    errors: [],
    commands: [],
    evidence: [],
    ...fields,
  };
}

/** Stores lessons and publishes each in its project's skill of lessons. `stops: true` on one gives it that power. */
export async function publishLessons(context, ...lessons) {
  saveLessons(context.db, lessons);
  for (const one of lessons) {
    await addLessons(context, { project: one.project }, [{ ...lineOf(one), ...(one.stops && { stops: true }) }], []);
  }
  return lessons;
}
