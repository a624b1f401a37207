import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findPairs } from '../../src/curate/duplicates/pairs.js';
import { browserTests, migrate, publish, release, skillFile, writeSkills } from '../common/skills.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';
import { plantedSecrets } from '../support/secrets.js';

describe('harvest duplicates', () => {
  it('ranks the library by default, reports a broken file and goes on', async () => {
    const box = sandbox();
    writeSkills(box, box.library, [release, migrate, browserTests]);
    box.write(`${box.library}/windows/SKILL.md`, `\ufeff${skillFile(publish).replaceAll('\n', '\r\n')}`);
    box.write(`${box.library}/broken/SKILL.md`, '---\ndescription: [\n---\nWater the plants.');
    writeSkills(box, `${box.library}/.archive`, [publish]);
    const { pairs } = await box.json(['duplicates']);
    expect(pairs).toHaveLength(10);
    expect(pairs.filter(({ duplicate }) => duplicate)).toMatchObject([{ a: 'release-shop', b: 'windows' }]);
    const { stdout, stderr } = await box.harvest(['duplicates']);
    expect(stdout).toContain('1 likely duplicate pair among 5 skills');
    expect(stderr).toContain('broken/SKILL.md: its frontmatter is not valid YAML');
  });

  it('has nothing to say of an empty library, and refuses a folder that is not there', async () => {
    const box = sandbox();
    expect((await box.json(['duplicates'])).pairs).toEqual([]);
    expect(await box.harvest(['duplicates', 'typo'])).toMatchObject({
      exitCode: 2,
      stderr: `harvest: ${box.root}/typo does not exist. Name a folder of skills.`,
    });
  });

  it.skipIf(!hasCorpus)('finds the labelled duplicates, and none among distinct skills', async () => {
    const box = sandbox();
    const { groups, unsure } = JSON.parse(readFileSync(join(corpus, 'duplicates/labels.json'), 'utf8'));
    const isIn = (sets) => (pair) => sets.some((set) => set.includes(pair.a) && set.includes(pair.b));
    const { pairs } = await box.json(['duplicates', join(corpus, 'duplicates/skills')]);
    const called = pairs.filter((pair) => pair.duplicate && !isIn(unsure)(pair));
    expect((2 * called.filter(isIn(groups)).length) / (called.length + 40)).toBeGreaterThanOrEqual(0.8);
    expect(pairs.slice(0, 100).filter(isIn(groups)).length).toBeGreaterThanOrEqual(34);
    const distinct = await box.json(['duplicates', join(corpus, 'thinking-skills/skills')]);
    expect(distinct.pairs.filter(({ duplicate }) => duplicate)).toEqual([]);
  });
});

describe('embeddings', () => {
  const translated = { name: 'fabu', description: '发布新版本', body: '先构建，再发布。' };
  const skills = [migrate, release, translated];
  const byMeaning = ({ input }) => ({
    data: input
      .map((text, index) => ({ index, embedding: /^(release|fabu)/.test(text) ? [3, 0.1] : [0, 2] }))
      .reverse(),
  });

  async function setUp(answer, { env = { MY_KEY: 'open-sesame' }, dryRun = false } = {}) {
    const requests = [];
    const server = createServer(async (request, response) => {
      const body = await json(request);
      requests.push({ url: request.url, authorization: request.headers.authorization, ...body });
      if (typeof answer === 'number') response.writeHead(answer).end();
      else response.end(JSON.stringify(answer(body)));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    const box = sandbox(env);
    const url = `http://127.0.0.1:${server.address().port}/v1/`;
    box.configure({ duplicates: { embeddings: { url, model: 'small', keyVariable: 'MY_KEY' } } });
    const said = [];
    const context = await box.context({ dryRun, reporter: { say: (message) => said.push(message), progress() {} } });
    return { context, requests, said };
  }

  it('pairs skills that share no word, and embeds each text once', async () => {
    const { context, requests } = await setUp(byMeaning);
    const first = await findPairs(context, skills);
    expect(first.pairs.filter(({ duplicate }) => duplicate)).toMatchObject([{ a: release, b: translated }]);
    expect(await findPairs(context, skills)).toEqual(first);
    await findPairs(context, [...skills, browserTests]);
    expect(requests.map(({ input }) => input.length)).toEqual([3, 1]);
    expect(requests[0]).toMatchObject({ url: '/v1/embeddings', authorization: 'Bearer open-sesame', model: 'small' });
  });

  it('sends no secret', async () => {
    const { context, requests } = await setUp(byMeaning);
    await findPairs(
      context,
      plantedSecrets.map(({ text }) => ({ name: 'leaky', description: '', body: text })),
    );
    const sent = requests.flatMap(({ input }) => input).join('\n');
    expect(sent).toContain('leaky');
    for (const { value } of plantedSecrets) expect(sent).not.toContain(value);
  });

  it.each([
    ['it answered with status 500', 500, {}],
    ['its answer is not one embedding for each text', () => ({ data: [] }), {}],
    ['the variable MY_KEY is not set', byMeaning, { env: {} }],
    ['a dry run sends nothing', byMeaning, { dryRun: true }],
  ])('falls back to words when %s', async (cause, answer, options) => {
    const { context, said } = await setUp(answer, options);
    const { method, pairs } = await findPairs(context, [release, migrate, publish]);
    expect(method).toBe('words');
    expect(pairs[0]).toMatchObject({ a: release, b: publish, duplicate: true });
    expect(said).toEqual([expect.stringContaining(`${cause}. Comparing by words alone.`)]);
  });
});
