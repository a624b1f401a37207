import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { eventsOf, listConversations } from '../../src/store/conversations.js';
import { sandbox } from '../support/sandbox.js';

const PADDING = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(1000) })}\n`.repeat(1700);

it('stores the same from a backlog that two threads share as from one that a single thread reads', async () => {
  const transcripts = Array.from({ length: 60 }, (_, n) =>
    new Transcript({ id: `talk-${n}`, at: Date.UTC(2026, 2, 1 + n), cwd: `/home/dev/${n < 50 ? 'shop' : 'client'}` })
      .prompt(`ship ${n}`)
      .fail('make', 'error: no target')
      .run('deploy --token=hunter2hunter2 /home/dev/shop/app')
      .reply('Done.'),
  );
  const stored = async (padding) => {
    const box = sandbox();
    box.configure({ projects: { exclude: ['client'] } });
    for (const talk of transcripts) box.write(join(box.logs, 'all', `${talk.id}.jsonl`), `${talk}{broken\n${padding}`);
    const { read } = await box.json(['scan']);
    expect((await box.json(['scan'])).read.bytes).toBe(0);
    const { db } = await box.context();
    const events = listConversations(db).flatMap(({ id }) => eventsOf(db, id));
    return { bytes: read.bytes, found: { ...read, bytes: 0, places: [], events } };
  };
  const [small, large] = [await stored(''), await stored(PADDING)];
  expect(large.bytes).toBeGreaterThan(100e6);
  expect(small.found).toMatchObject({ conversations: 50, skippedLines: 60, skipped: [{ conversations: 10 }] });
  expect(large.found).toEqual(small.found);
});
