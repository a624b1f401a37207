import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mockApi } from '../../support/mock-api.js';
import { claudeEnv, hasClaude } from '../../support/real-claude.js';
import { plantedSecrets } from '../../support/secrets.js';
import { agreeing, answeringAs, draftWith, withOneJob } from './fixture.js';

function everyFileIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
}

describe.skipIf(!hasClaude)('with the real Claude Code binary', () => {
  it('publishes a good draft, leaks no secret, and then has nothing to do', async () => {
    const api = await mockApi(answeringAs(agreeing));
    // Each conversation has its share of them where the evidence looks: in the request, a step, an error and the reply.
    const plant = (talk, index) => {
      const share = plantedSecrets.filter((_, at) => at % 6 === index).map(({ text }) => text);
      for (const text of share) {
        talk.fail(`./scripts/notify.sh ${text}`, `Error: refused ${text}`).run(`./scripts/notify.sh ${text}`, text);
      }
      return talk
        .reply(share.join(' '))
        .prompt(`publish the site. ${plantedSecrets.map(({ text }) => text).join('\n')}`)
        .run('make bundle TARGET=pages');
    };
    const box = withOneJob(claudeEnv(api), plant);
    const first = await box.harvest(['--now', '--json']);
    expect(JSON.parse(first.stdout)).toMatchObject({ published: [{ name: 'publish-site' }] });

    const kept = [...api.requests.map(({ raw }) => raw), ...everyFileIn(box.state), ...everyFileIn(box.library)];
    const everything = [...kept, first.stdout, first.stderr].join('\n');
    expect(api.requests[0].raw).toContain('[REDACTED');
    expect(new Set(plantedSecrets.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(20);
    expect(plantedSecrets.filter(({ value }) => everything.includes(value))).toEqual([]);

    const calls = api.requests.length;
    expect(await box.json(['--now'])).toMatchObject({ read: { bytes: 0 }, model: { calls: 0, costUsd: 0 } });
    expect(api.requests).toHaveLength(calls);
  });

  it('publishes no draft with a secret, keeps none, and says why', async () => {
    const [secret] = plantedSecrets;
    const api = await mockApi(answeringAs({ ...agreeing, draft: draftWith(secret.text) }));
    const box = withOneJob(claudeEnv(api));
    const result = await box.json(['--now']);
    expect(result).toMatchObject({ published: [], waiting: [], refused: [{ name: 'publish-site' }] });
    const { verdicts } = await box.json(['why', 'publish-site']);
    expect(verdicts[0].attempts.map(({ gates }) => gates.at(-1).gate)).toEqual(['privacy', 'privacy']);
    expect([...api.requests.map(({ raw }) => raw), ...everyFileIn(box.state)].join()).not.toContain(secret.value);
  });

  it('exits with 1 when not logged in, with every field of the JSON in place', async () => {
    const api = await mockApi();
    const box = withOneJob({ ...claudeEnv(api), ANTHROPIC_AUTH_TOKEN: undefined });
    const { exitCode, stdout, stderr } = await box.harvest(['--now', '--json']);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/log/i);
    expect(JSON.parse(stdout)).toMatchObject({
      read: { conversations: 6 },
      ...{ published: [], waiting: [], refused: [], postponed: [] },
      model: { costUsd: 0 },
      failure: { kind: 'not-logged-in' },
    });
  });
});
