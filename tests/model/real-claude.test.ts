import { existsSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { HOUR_MS } from '../../src/common/time.js';
import { claudeVersion, payingAccount } from '../../src/model/account.js';
import { createModel } from '../../src/model/model.js';
import { defineService } from '../../src/runs/setup/service/install.js';
import { systemd } from '../../src/runs/setup/service/manager.js';
import { totalSpend } from '../../src/store/spend.js';
import { mockApi, usageLimit } from '../support/mock-api.js';
import { claudeEnv, hasClaude, logIn } from '../support/real-claude.js';
import { sandbox } from '../support/sandbox.js';
import { plantedSecrets } from '../support/secrets.js';

const request = { purpose: 'draft', system: 'Be brief.', prompt: 'Name it.', schema: z.object({ name: z.string() }) };
const good = { output: { name: 'release' } };
const noGateway = { ANTHROPIC_AUTH_TOKEN: undefined };
const inheritedKey = { ...noGateway, ANTHROPIC_API_KEY: 'inherited-dummy' };

async function setUp(script, { env = {}, model = {}, signal } = {}) {
  const api = await mockApi(script);
  const box = sandbox({ ...claudeEnv(api), ...env });
  box.configure({ model });
  const said = [];
  const context = await box.context({ reporter: { say: (message) => said.push(message), progress() {} } });
  return { api, box, context, said, model: createModel(context, { signal }) };
}

describe.skipIf(!hasClaude)('a call to the real claude', () => {
  it('gives the answer and records its cost', async () => {
    const usage = { input_tokens: 1000, output_tokens: 200 };
    const env = { CLAUDE_CODE_EFFORT_LEVEL: 'max' };
    const { api, context, model } = await setUp([{ ...good, usage }], { env, model: { effort: 'low' } });
    expect(await model.ask(request)).toEqual({ name: 'release' });
    expect(api.requests).toMatchObject([{ body: { output_config: { effort: 'low' } } }]);
    expect(api.requests[0].body.model).toContain('sonnet');
    expect(model.spent().costUsd).toBeGreaterThan(0);
    expect(totalSpend(context.db, 0)).toMatchObject({ ...model.spent(), tokens: 1200 });
  });

  it('passes the thinking budget to a model that takes one', async () => {
    const { api, model } = await setUp([good], { model: { name: 'claude-haiku-4-5', maxThinkingTokens: 2048 } });
    await model.ask(request);
    expect(api.requests[0].body.thinking.budget_tokens).toBe(2048);
  });

  it("has none of the person's tools, hooks, notes or files, and leaves no conversation", async () => {
    const { api, box, model } = await setUp([{ tool: 'Bash', input: { command: 'echo > ~/ran' } }, good]);
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'echo > ~/ran' }] }] };
    box.write('home/.claude/settings.json', JSON.stringify({ hooks, verbose: true, permissions: { allow: ['Bash'] } }));
    box.write('home/.claude/CLAUDE.md', 'private-notes');
    box.write('home/diary.txt', 'private-diary');
    await model.ask({ ...request, prompt: 'See @~/diary.txt' });
    expect(api.requests.map(({ tools }) => tools)).toEqual([['StructuredOutput'], ['StructuredOutput']]);
    expect(api.requests[1].raw).not.toMatch(/private-notes|private-diary/);
    expect(api.requests[1].raw).not.toContain(box.home);
    expect(existsSync(`${box.home}/ran`)).toBe(false);
    expect(existsSync(box.logs)).toBe(false);
  });

  it('sends no secret and no half of a character', async () => {
    const { api, model } = await setUp([good]);
    await model.ask({ ...request, prompt: `${plantedSecrets.map(({ text }) => text).join('\n')}\ncut \ud83d here` });
    for (const { value } of plantedSecrets) expect(api.requests[0].raw).not.toContain(value);
    expect(api.requests[0].prompt).toContain('cut \ufffd here');
  });

  it('keeps a subscriber on the subscription when an API key is lying about', async () => {
    const { api, box, context, model } = await setUp([good], { env: inheritedKey });
    logIn(box);
    await model.ask(request);
    expect(JSON.stringify(api.requests[0].headers)).not.toContain('inherited-dummy');
    expect(await payingAccount(context)).toMatchObject({
      kind: 'subscription',
      description: expect.stringContaining('ANTHROPIC_API_KEY is set but not used'),
    });
  });

  it('uses the API key when told to, and says so', async () => {
    const { api, context, model, said } = await setUp([good], { env: inheritedKey, model: { useApiKey: true } });
    await model.ask(request);
    expect(api.requests[0].headers['x-api-key']).toBe('inherited-dummy');
    expect(said).toEqual([expect.stringContaining('billed to ANTHROPIC_API_KEY')]);
    expect((await payingAccount(context)).kind).toBe('api-key');
  });

  it('says when the withheld key is why there is no login, and uses up nothing', async () => {
    const { context, model } = await setUp([good], { env: inheritedKey });
    await expect(model.ask(request)).rejects.toMatchObject({
      kind: 'not-logged-in',
      stopsRun: true,
      message: expect.stringContaining('set model.useApiKey to true'),
    });
    expect(totalSpend(context.db, 0).calls).toBe(0);
    expect((await payingAccount(context)).kind).toBe('none');
  });

  it('stops at the first usage limit, and knows when it lifts', async () => {
    const resetsAt = (Math.floor(Date.now() / HOUR_MS) + 3) * HOUR_MS;
    const { api, box, model } = await setUp([usageLimit(resetsAt)], { env: { ...noGateway, TZ: 'Asia/Tokyo' } });
    logIn(box);
    await expect(model.ask(request)).rejects.toMatchObject({ kind: 'usage-limit', resetsAt });
    await expect(model.ask(request)).rejects.toMatchObject({ kind: 'usage-limit' });
    expect(api.requests).toHaveLength(1);
  });

  it("sends the same request whatever the person's language, style and effort, and keeps their token", async () => {
    const { api, box, model } = await setUp([good], { env: noGateway });
    const configure = (settings, env) =>
      box.write(
        'home/.claude/settings.json',
        JSON.stringify({ ...settings, env: { ANTHROPIC_AUTH_TOKEN: 'from-settings', ...env } }),
      );
    configure({}, {});
    await model.ask(request);
    configure(
      { language: 'French', outputStyle: 'Explanatory', effortLevel: 'max', alwaysThinkingEnabled: false },
      { CLAUDE_CODE_EFFORT_LEVEL: 'max', MAX_THINKING_TOKENS: '0' },
    );
    await model.ask(request);
    const [plain, tasteful] = api.requests.map(({ body }) =>
      JSON.stringify({ ...body, metadata: null }).replace(/harvest-\w+/g, 'folder'),
    );
    expect(tasteful).toEqual(plain);
    expect(api.requests[1].headers.authorization).toBe('Bearer from-settings');
  });

  it('keeps the answer that ran into extra usage, and pays for no other until the reset, unless allowed', async () => {
    const resetsAt = (Math.floor(Date.now() / HOUR_MS) + 3) * HOUR_MS;
    const headers = { ...usageLimit(resetsAt).headers, 'anthropic-ratelimit-unified-overage-status': 'allowed' };
    const { api, box, model } = await setUp([{ ...good, headers }], { env: noGateway });
    const askLater = async (options) => createModel(await box.context(options)).ask(request);
    logIn(box);
    expect(await model.ask(request)).toEqual(good.output);
    await expect(model.ask(request)).rejects.toMatchObject({ kind: 'extra-usage', stopsRun: true, resetsAt });
    await expect(askLater()).rejects.toThrow('model.useExtraUsage');
    expect(api.requests).toHaveLength(1);
    box.configure({ model: { useExtraUsage: true } });
    expect(await askLater()).toEqual(good.output);
    box.configure({});
    expect(await askLater({ asOf: resetsAt })).toEqual(good.output);
  });

  it('sends nothing from a service that has another account than the shell had, or lacks its secret', async () => {
    const { api, box, context } = await setUp([good], { env: noGateway });
    const logInAs = (emailAddress) =>
      box.write('home/.claude.json', JSON.stringify({ oauthAccount: { emailAddress } }));
    const askAsService = async (shell) => {
      const installing = await box.context({ env: { ...box.env, ...shell } });
      const { env } = await defineService(installing, systemd, systemd.launcher);
      return async () => createModel(await box.context({ env })).ask(request);
    };
    logIn(box);
    logInAs('work@example.com');
    const ask = await askAsService({});
    logInAs('home@example.com');
    await expect(ask()).rejects.toMatchObject({ kind: 'wrong-account', stopsRun: true });
    const askGateway = await askAsService({ ANTHROPIC_AUTH_TOKEN: 'gateway' });
    await expect(askGateway()).rejects.toThrow('lacks ANTHROPIC_AUTH_TOKEN');
    expect([api.requests, totalSpend(context.db, 0).calls]).toEqual([[], 0]);

    logInAs('work@example.com');
    expect(await ask()).toEqual(good.output);
    box.write('home/.claude/settings.json', '{"env":{"ANTHROPIC_AUTH_TOKEN":"gateway"}}');
    await askGateway();
    expect(api.requests[1].headers.authorization).toBe('Bearer gateway');
  });

  it.each([
    ['no-answer', { text: 'Here is some prose.' }],
    ['bad-answer', { output: { name: 7 } }],
    ['no-credit', { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' }],
    ['unknown-model', { status: 404, type: 'not_found_error', message: 'model: sonnet' }],
  ])('recognises %s', async (kind, reply) => {
    const { model } = await setUp([reply]);
    await expect(model.ask(request)).rejects.toMatchObject({ kind, exitCode: 1 });
  });

  it('is on record while it runs, and stays so when it is interrupted', async () => {
    const stop = new AbortController();
    const { api, context, model } = await setUp([{ hang: true }], { signal: stop.signal });
    const asking = model.ask(request);
    await vi.waitUntil(() => api.requests.length > 0, { timeout: 60_000 });
    expect(totalSpend(context.db, 0).calls).toBe(1);
    stop.abort();
    await expect(asking).rejects.toMatchObject({ kind: 'interrupted', stopsRun: true });
    expect(totalSpend(context.db, 0).calls).toBe(1);
  });

  it('tells its version, and that a gateway pays', async () => {
    const { context } = await setUp([good]);
    expect(await claudeVersion(context)).toMatch(/^2\.\d+\.\d+$/);
    expect((await payingAccount(context)).kind).toBe('gateway');
  });
});
