import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventsOf, listConversations } from '../../src/store/conversations.js';
import { History, ordinary } from '../learn/mine/history.js';
import { sandbox } from '../support/sandbox.js';

const PADDING = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(1000) })}\n`.repeat(1700);

it('stores the same from a backlog that two threads share as from one that a single thread reads', async () => {
  const script = (talk) => ordinary(talk).run('deploy --token=hunter2hunter2 /home/dev/shop/app').reply('Done.');
  const history = new History().repeat(50, script).repeat(10, script, '/home/dev/client');
  const stored = async (padding) => {
    const box = sandbox();
    box.configure({ projects: { exclude: ['client'] } });
    for (const talk of history.transcripts)
      box.write(join(box.logs, 'all', `${talk.id}.jsonl`), `${talk}{broken\n${padding}`);
    const { read, candidates } = await box.json(['scan']);
    expect((await box.json(['scan'])).read.bytes).toBe(0);
    const { db } = await box.context();
    const events = listConversations(db).flatMap(({ id }) => eventsOf(db, id));
    return { bytes: read.bytes, found: { ...read, bytes: 0, places: [], candidates, events } };
  };
  const [small, large] = [await stored(''), await stored(PADDING)];
  expect(large.bytes).toBeGreaterThan(100e6);
  expect(small.found).toMatchObject({ conversations: 50, skippedLines: 60, skipped: [{ conversations: 10 }] });
  expect(large.found).toEqual(small.found);
});
