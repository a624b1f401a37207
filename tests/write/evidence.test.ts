import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { firstMonth } from '../../demo/conversations.js';
import { scanLogs } from '../../src/learn/scan.js';
import { evidenceFor } from '../../src/write/evidence.js';
import { groundingCheck } from '../../src/write/gates/grounding.js';
import { groundsOf } from '../../src/write/gates/grounds.js';
import { citedEpisodes, scrubber } from '../../src/write/sources.js';
import { withOneJob } from '../runs/night/fixture.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';

async function evidenceIn(box, { maySend = (_episode) => true, ...options } = {}) {
  const context = await box.context(options);
  return (await scanLogs(context)).jobs.map((job) => {
    const cited = citedEpisodes(context, job.candidates);
    const episodes = new Map([...cited].filter(([, episode]) => maySend(episode)));
    return { ...evidenceFor(job, { episodes, scrub: scrubber(context) }), job, cited: [...cited.values()] };
  });
}

describe('the evidence for a draft', () => {
  it("has the person's words in each language, the steps in order, and a failure with its cure and retry", async () => {
    const box = sandbox();
    for (const talk of firstMonth()) talk.save(box.logs);
    const { text } = (await evidenceIn(box)).find((one) => one.text.includes('db:migrate'));
    expect(text).toMatch(/^asked as: .*add a migration.*添加数据库迁移/m);
    expect(text).toMatch(/ok edit db\/schema.prisma\n[\s\S]*ok `pnpm db:types`.*\n {2}ok `pnpm test:db` → output/);
    expect(text).toMatch(/failed `pnpm db:migrate .*P1001.*\n {2}ok `docker compose up .*\n {2}ok `pnpm db:migrate/);
    expect(text).not.toMatch(/stock:count|thumbnails/);
  });

  it('counts how usual each step is, and leaves out one that was taken once', async () => {
    const more = (talk, index) => {
      if (index === 0) talk.run('make purge-cdn');
      return index < 4 ? talk : talk.run('make announce');
    };
    const [{ text }] = await evidenceIn(withOneJob({}, more));
    expect(text).toContain('6/6, lately 5/5: ok `make upload TARGET=production`');
    expect(text).toContain('2/6, lately 2/5: ok `make announce`');
    expect(text).not.toContain('purge-cdn');
  });

  it("shows no run that got round a check, and no day's commit message", async () => {
    const commit = (talk, index) => talk.run(`git commit ${index > 3 ? '--no-verify ' : ''}-m "Edition ${index}" 2>&1`);
    const [{ text }] = await evidenceIn(withOneJob({}, commit));
    expect(text).toContain('ok `git commit -m "<text>"`');
    expect(text).not.toMatch(/no-verify|Edition/);
  });

  it('holds nothing of conversations that may not be sent', async () => {
    const box = withOneJob({}, (talk, index) => (index > 0 ? talk.run('make announce') : talk));
    const [{ text }] = await evidenceIn(box, { maySend: ({ conversation }) => conversation.endsWith('day-2') });
    expect(text).toContain('make thumbnails');
    expect(text).not.toContain('announce');
  });

  it.skipIf(!hasCorpus).each(['chkit', 'context-evaluator', 'cc-backend', 'cee'])(
    'has room for each ready candidate of %s, and shows no command that grounding would refuse',
    async (set) => {
      const all = await evidenceIn(sandbox(), { logs: [join(corpus, 'logs', set)] });
      expect(all.length).toBeGreaterThan(0);
      for (const { text, candidates, job, cited } of all) {
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(6500);
        expect(candidates).toEqual(expect.arrayContaining(job.candidates.filter(({ ready }) => ready)));
        const offered = [...text.matchAll(/^(?:usual commands|cure): (.*)|(?:^ {2}|\d: )ok (`[^`]*`)/gm)]
          .flatMap(([, listed, one]) => (listed ?? one).match(/`[^`]*`/g))
          .filter((command) => !command.includes('…'));
        const check = groundingCheck(groundsOf(cited));
        expect(offered.flatMap((command) => check(`Run ${command}.`).problems)).toEqual([]);
      }
    },
  );
});
