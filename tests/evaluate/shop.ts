import { join } from 'node:path';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS } from '../../src/common/time.js';
import { decide } from '../../src/curate/proposals/decide.js';
import { pendingProposals } from '../../src/curate/proposals/pending.js';
import { proposeFixes } from '../../src/evaluate/fixes.js';
import { recordOutcomes } from '../../src/evaluate/outcomes/record.js';
import { readLibrary } from '../../src/library/library.js';
import { episodesIn } from '../../src/logs/episodes.js';
import { readLogs } from '../../src/logs/ingest.js';
import { listConversations } from '../../src/store/conversations.js';
import { addDeliveries } from '../../src/store/deliveries.js';
import { listLessons, saveLessons } from '../../src/store/lessons.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { sandbox } from '../support/sandbox.js';

// A project with one conversation a day, whose lessons are made by hand.

export const START = Date.parse('2026-03-02T10:00Z');
export const NO_TABLE = 'error: no such table: "orders_v2"';
export const NO_TARGET = "error: unrecognized subcommand 'make'";

export const eveningOf = (day) => START + day * DAY_MS + DAY_MS / 2;

export const seeding = lesson({
  trigger: { kind: 'output' },
  errors: [NO_TABLE],
  failing: 'make test',
  cure: { how: 'first', commands: ['./scripts/seed-db.sh'] },
  commands: ['./scripts/seed-db.sh'],
});
export const unwrapping = lesson({
  advice: 'Run `make lint`, not `trim make lint`.',
  trigger: { kind: 'command', patterns: ['trim make'] },
  errors: [NO_TARGET],
  failing: 'trim make lint',
  cure: { how: 'instead', commands: ['make lint'] },
  commands: ['make lint'],
});

export const quickCure = (talk) =>
  talk.fail('make test', NO_TABLE).run('./scripts/seed-db.sh', 'done').run('make test', '12 passed');
export const slowFailure = (talk) =>
  talk
    .fail('make test', NO_TABLE)
    .run('ls db', 'schema.sql')
    .run('./scripts/seed-db.sh', 'done')
    .run('make test', '12 passed');
export const wrapperFailure = (talk) => talk.fail('trim make lint', NO_TARGET, 2).run('make lint', 'All checks passed');
export const noTrouble = (talk) => talk.run('make lint', 'All checks passed');

export function shop(box = sandbox()) {
  const [project, other] = ['shop', 'blog'].map((name) => join(box.root, name));
  for (const folder of [project, other]) box.write(join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
  const talksIn = (cwd, from, to, ...parts) => {
    for (let day = from; day < to; day++) {
      const id = `${cwd === project ? 'talk' : 'blog'}-${day}`;
      const begun = new Transcript({ id, at: START + day * DAY_MS, cwd }).prompt(`task ${day.toString(36).repeat(4)}`);
      parts.reduce((talk, part) => part(talk, day), begun).save(box.logs);
    }
  };

  /** The context of that evening, with the logs read and each lesson citing the calls that printed its errors. */
  const on = async (day, ...added) => {
    const context = await box.context({ asOf: eveningOf(day) });
    await readLogs(context);
    const episodes = episodesIn(context, listConversations(context.db));
    const evidenceFor = ({ errors, evidence }) => [
      ...evidence,
      ...episodes.flatMap(({ id, conversation, steps }) => {
        const step = steps.find(({ output }) => errors.some((error) => output?.includes(error)));
        return step ? { conversation, episode: id, at: step.at, events: [step.id] } : [];
      }),
    ];
    saveLessons(
      context.db,
      [...listLessons(context.db), ...added].map((one) => ({ ...one, evidence: evidenceFor(one) })),
    );
    return context;
  };
  const teach = async (day, ...lessons) => {
    const context = await on(day, ...lessons);
    await publishLessons(context, ...lessons);
    return context;
  };
  const tell = async (from, to, { id }, via) => {
    const { db } = await on(to);
    const days = Array.from({ length: to - from }, (_, index) => from + index);
    const told = days.map((day) => ({ conversation: `talk-${day}`, via, skill: 'shop-lessons', lesson: id }));
    addDeliveries(db, box.library, told);
  };
  const review = async (day, ...added) => {
    const context = await on(day, ...added);
    recordOutcomes(context);
    proposeFixes(context);
    const proposals = pendingProposals(context, readLibrary(context));
    const holds = listLessons(context.db).map(({ hold }) => hold?.kind);
    const answer = (verdict) => decide(context, [{ id: proposals[0].id, verdict }]);
    return { context, proposals, holds, answer };
  };
  const skillText = () => box.read(join(box.library, 'shop-lessons/SKILL.md'));
  return { ...box, project, other, talksIn, talks: talksIn.bind(null, project), on, teach, tell, review, skillText };
}

/** Four conversations have met the failure, and its lesson is published. */
export async function taught(one, failure) {
  const box = shop();
  box.talks(0, 4, failure);
  await box.teach(3, one);
  return box;
}
