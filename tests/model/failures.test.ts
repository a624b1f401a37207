import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { claudeEnvironment, findClaude } from '../../src/model/claude.js';
import { diagnose, parseResetTime } from '../../src/model/diagnose.js';
import { createModel } from '../../src/model/model.js';
import { parseResult } from '../../src/model/result.js';
import { settingsSchema } from '../../src/store/settings/schema.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';
import { plantedSecrets } from '../support/secrets.js';

const schema = z.object({ name: z.string().refine((name) => name !== 'hooks', 'is reserved') });
const request = { purpose: 'draft', system: 'Be brief.', prompt: 'Name it.', schema };
const printing = (fields) => `echo '${JSON.stringify({ type: 'result', ...fields })}'`;

function install(box, script, path = 'bin/claude') {
  const file = box.write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
  return file;
}

async function modelRunning(script, model = {}) {
  const box = sandbox();
  install(box, script);
  box.configure({ model });
  return createModel(await box.context());
}

describe.skipIf(!hasCorpus)('results recorded from the real claude', () => {
  const recorded = (name) => readFileSync(join(corpus, `claude-code/results/${name}.json`), 'utf8');
  const context = { env: {}, settings: settingsSchema.parse({}), now: () => Date.parse('2026-03-01T18:00Z') };

  it.each([
    ['not-logged-in', 'not-logged-in', true, 'claude auth login'],
    ['401', 'bad-key', true, 'Replace it'],
    ['401-subscription', 'login-expired', true, 'claude auth login'],
    ['429', 'rate-limit', true, 'Wait a while'],
    ['429-usage-limit', 'usage-limit', true, 'resets 10pm'],
    ['500', 'server-error', false, 'Try again later'],
    ['529', 'overloaded', true, 'Try again later'],
    ['credit-balance', 'no-credit', true, 'Add credit'],
    ['connection-refused', 'unreachable', true, 'Check the network'],
    ['prompt-too-long', 'prompt-too-long', false, 'larger context'],
    ['unknown-model', 'unknown-model', true, 'model.name'],
    ['schema-mismatch', 'bad-answer', false, 'stays due'],
  ])('%s is diagnosed as %s', (name, kind, stopsRun, cure) => {
    const stdout = recorded(name);
    const failure = diagnose(context, { exitCode: 1, stdout, stderr: '' }, parseResult(stdout));
    expect(failure).toMatchObject({ kind, stopsRun, message: expect.stringContaining(cure) });
  });

  it.each(['success', 'verbose-array'])('%s holds an answer', (name) => {
    const stdout = recorded(name);
    const result = parseResult(stdout);
    expect(diagnose(context, { exitCode: 0, stdout, stderr: '' }, result)).toBeUndefined();
    expect(result.structured_output).toBeTypeOf('object');
  });
});

describe('a claude that misbehaves', () => {
  it.each([
    ['prints nothing', 'exit 0', 'no-answer'],
    ['prints prose', 'echo Sure!', 'no-answer'],
    ['exits 0 with an error', printing({ is_error: true, result: 'API Error: 500 oops' }), 'server-error'],
    ['exits 0 at a turn limit', printing({ is_error: false, subtype: 'error_max_turns' }), 'no-answer'],
    ['exits 1 with an answer', `${printing({ structured_output: { name: 'a' } })}; exit 1`, 'crashed'],
    ['breaks a rule that JSON Schema cannot state', printing({ structured_output: { name: 'hooks' } }), 'bad-answer'],
    ['does not know a flag', 'echo "error: unknown option \'--safe-mode\'" >&2; exit 1', 'old-version'],
    ['wraps a program that is gone', 'exec absent-program', 'missing-binary'],
    ['is killed', 'kill -KILL $$', 'crashed'],
  ])('fails when it %s', async (_, script, kind) => {
    await expect((await modelRunning(script)).ask(request)).rejects.toMatchObject({ kind });
  });

  it('is understood when its wrapper prints a banner first', async () => {
    const model = await modelRunning(`echo Using node 20; ${printing({ structured_output: { name: 'a' } })}`);
    expect(await model.ask(request)).toEqual({ name: 'a' });
  });

  it('has its secrets kept out of the message', async () => {
    const model = await modelRunning(`echo bad key ${plantedSecrets[0].text} >&2; exit 1`);
    await expect(model.ask(request)).rejects.toThrow('claude failed (exit 1: bad key [REDACTED:anthropic-key]).');
  });

  it('stops the run when it hangs twice in a row', async () => {
    const model = await modelRunning('sleep 600', { timeoutSeconds: 0.2 });
    await expect(model.ask(request)).rejects.toMatchObject({ kind: 'timeout', stopsRun: false });
    await expect(model.ask(request)).rejects.toMatchObject({ kind: 'timeout', stopsRun: true });
    expect(model.remaining().calls).toBe(18);
  });

  it('is never started by a dry run', async () => {
    const box = sandbox();
    install(box, printing({ structured_output: { name: 'a' } }));
    const model = createModel(await box.context({ dryRun: true }));
    await expect(model.ask(request)).rejects.toThrow('A dry run sends nothing');
    expect(model.spent().calls).toBe(0);
  });
});

describe('finding claude', () => {
  it('prefers HARVEST_CLAUDE_BIN to PATH, and does not fall back from it', () => {
    const box = sandbox();
    const [onPath, chosen] = [install(box, ''), install(box, '', 'home/my tools/claude')];
    expect(findClaude(box.env)).toBe(onPath);
    expect(findClaude({ ...box.env, HARVEST_CLAUDE_BIN: '~/my tools/claude' })).toBe(chosen);
    expect(findClaude({ ...box.env, HARVEST_CLAUDE_BIN: box.home })).toBeUndefined();
  });

  it('says how to get one when there is none', async () => {
    const box = sandbox();
    box.write('bin/claude', 'not executable');
    await expect(createModel(await box.context()).ask(request)).rejects.toThrow('There is no claude on PATH. Install');
  });

  it('passes on gateway and cloud settings, but no nesting marker', () => {
    const kept = { ANTHROPIC_BASE_URL: 'a', CLAUDE_CODE_USE_BEDROCK: '1', CLAUDE_CONFIG_DIR: 'b', HTTPS_PROXY: 'c' };
    const markers = { CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_CHILD_SESSION: '1', CLAUDE_PID: '7' };
    expect(claudeEnvironment({ ...kept, ...markers }, settingsSchema.parse({}).model)).toEqual(kept);
  });
});

describe('the time at which a usage limit lifts', () => {
  it.each([
    ['resets 10pm (UTC)', '2026-03-07T22:00Z'],
    ['resets 12am (UTC)', '2026-03-08T00:00Z'],
    ['resets 4:30am (Asia/Kolkata)', '2026-03-07T23:00Z'],
    ['resets 9am (America/New_York)', '2026-03-08T13:00Z'],
    ['resets Mar 10, 8:35pm (Europe/Berlin)', '2026-03-10T19:35Z'],
    ['resets 10pm (Nowhere/Special)', undefined],
    ['resets soon', undefined],
  ])('is read from "%s"', (message, expected) => {
    expect(parseResetTime(message, Date.parse('2026-03-07T18:00Z'))).toBe(expected && Date.parse(expected));
  });
});
