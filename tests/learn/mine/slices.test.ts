import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scanLogs } from '../../../src/learn/scan.js';
import { createSandbox, sandbox } from '../../support/sandbox.js';
import { History, ordinary } from './history.js';

const ROUNDS = 4;

const history = new History()
  .background(6)
  .repeat(7, (talk) =>
    ordinary(talk)
      .run('pytest -q | tail', "ModuleNotFoundError: No module named 'shop'")
      .run('pip install -e .')
      .run('pytest -q | tail', '3 passed')
      .reply('Done.')
      .prompt('記得更新 changelog')
      .edit('CHANGELOG.md'),
  )
  .repeat(7, (talk) => talk.prompt('deploy to staging').skill('notes', '/home/dev/.claude/skills/notes').reply('Read.'))
  .repeat(7, (talk) => talk.prompt('rebuild the search index').run('./scripts/reindex.sh').reply('Rebuilt.'));

const withoutIds = ({ candidates }) => candidates.map(({ id, ...candidate }) => candidate);

/** Each round appends to every log up to a random byte, and then starts a scan that may be killed. */
const plans = fc.record({
  cuts: fc.array(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: ROUNDS, maxLength: ROUNDS }), {
    minLength: history.transcripts.length,
    maxLength: history.transcripts.length,
  }),
  killAt: fc.array(fc.integer({ min: 30, max: 110 }), { minLength: ROUNDS, maxLength: ROUNDS }),
});

it('gives the same candidates for logs fed in slices, with kill -9 at random points, as for one run', async () => {
  const whole = sandbox();
  const files = history.transcripts.map((transcript) => transcript.save(whole.logs));
  const started = performance.now();
  await whole.json(['scan']);
  const scanMs = performance.now() - started;
  const expected = withoutIds(await scanLogs(await whole.context()));
  expect(expected.filter(({ ready }) => ready).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['pitfall', 'correction', 'request']),
  );

  let kills = 0;
  const feed = async (box, { cuts, killAt }) => {
    const written = files.map(() => 0);
    const growTo = (shareOf) => {
      for (const [index, file] of files.entries()) {
        const bytes = readFileSync(file);
        const end = Math.floor(shareOf(index) * bytes.length);
        const copy = join(box.logs, file.slice(whole.logs.length));
        mkdirSync(dirname(copy), { recursive: true });
        appendFileSync(copy, bytes.subarray(written[index], end));
        written[index] = end;
      }
    };
    for (const [round, percent] of killAt.entries()) {
      growTo((index) => cuts[index].toSorted((a, b) => a - b)[round]);
      const scan = box.harvest(['scan']);
      await Promise.race([scan, sleep((scanMs * percent) / 100)]);
      scan.kill('SIGKILL');
      const { signal, exitCode, stderr } = await scan;
      if (signal) kills++;
      else expect(exitCode, stderr).toBe(0);
    }
    growTo(() => 1);
  };
  await fc.assert(
    fc.asyncProperty(fc.noBias(plans), async (plan) => {
      const box = createSandbox();
      try {
        await feed(box, plan);
        expect(withoutIds(await scanLogs(await box.context()))).toEqual(expected);
      } finally {
        box.remove();
      }
    }),
    { seed: 20_260_302, numRuns: 6, endOnFailure: true },
  );
  expect(kills).toBeGreaterThan(0);
});

it('gives the same candidates wherever the logs were cut between two reads', async () => {
  const expected = withoutIds(await history.scan());
  const shares = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 5, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.noBias(shares), async (cuts) => {
      const box = createSandbox();
      try {
        const context = await box.context();
        for (const share of [...cuts.toSorted((a, b) => a - b), 1000]) {
          for (const transcript of history.transcripts) {
            const bytes = Buffer.from(transcript.toString());
            box.write(
              join(box.logs, 'shop', `${transcript.id}.jsonl`),
              bytes.subarray(0, (bytes.length * share) / 1000),
            );
          }
          await scanLogs(context);
        }
        expect(withoutIds(await scanLogs(context))).toEqual(expected);
      } finally {
        box.remove();
      }
    }),
    { seed: 7, numRuns: 8, endOnFailure: true },
  );
});
