import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { addSkill } from '../../../src/library/publish.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { examine } from '../../../src/runs/setup/doctor/doctor.js';
import { checkListing } from '../../../src/runs/setup/doctor/listing.js';
import { defineService } from '../../../src/runs/setup/service/install.js';
import { saveInstalled } from '../../../src/runs/setup/service/installed.js';
import { systemd } from '../../../src/runs/setup/service/manager.js';
import { routine } from '../../support/daemon.js';
import { mockApi } from '../../support/mock-api.js';
import { claudeEnv, hasClaude } from '../../support/real-claude.js';
import { sandbox } from '../../support/sandbox.js';
import { program } from './service/managers.js';

const failures = (checks) =>
  Object.fromEntries(checks.filter(({ ok }) => !ok).map((c) => [c.name, `${c.detail} | ${c.fix}`]));
const SKILL = {
  name: 'release',
  description: 'Releases. Use when asked to.',
  body: 'Go.',
  project: null,
  job: 'j',
  kind: 'job',
};

async function working(script = [{ output: { ok: true } }], settings = {}) {
  const api = await mockApi(script);
  const box = sandbox(claudeEnv(api));
  box.configure(settings);
  routine('one').save(box.logs);
  return { api, box, context: await box.context() };
}

describe('harvest doctor', () => {
  it('runs with broken settings, a file that is no database, no logs and no claude', async () => {
    const box = sandbox();
    box.configure({ limits: { calls: 'many' } });
    box.write('state/harvest.db', 'not a database, but long enough to be looked at');
    const { exitCode, stdout } = await box.harvest(['doctor', '--json']);
    expect(exitCode).toBe(1);
    expect(failures(JSON.parse(stdout).checks)).toEqual({
      settings: expect.stringContaining('config.yaml:2: limits.calls'),
      logs: expect.stringContaining(box.logs),
      database: expect.stringContaining('move it aside'),
      claude: expect.stringContaining('HARVEST_CLAUDE_BIN'),
    });
  });

  it('finds damage inside a database that still opens, and a log path that is gone', async () => {
    const box = sandbox();
    box.configure({ writer: 'offline', logs: { paths: ['~/exports'] } });
    await box.json(['status']);
    const file = openSync(join(box.state, 'harvest.db'), 'r+');
    writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 4 * 4096);
    closeSync(file);
    expect(failures(await examine(await box.context()))).toEqual({
      database: expect.stringContaining('is damaged'),
      logs: expect.stringContaining('gone: ~/exports'),
    });
  });

  it('tells an old claude by the flags that it lacks', async () => {
    const box = sandbox();
    program(box, 'bin/claude', 'echo "1.0.3 (Claude Code) --json-schema"');
    expect(failures(await examine(await box.context()))['claude-version']).toMatch(
      /1.0.3 lacks --safe-mode.*claude update/,
    );
  });

  it.skipIf(!hasClaude)('passes with one tiny call, and sees when Claude Code stops listing our skills', async () => {
    const { api, box, context } = await working();
    await addSkill(context, SKILL, []);
    const quiet = await addSkill(context, { ...SKILL, name: 'quiet' }, []);
    box.write(quiet.path, box.read(quiet.path).replace('name: quiet', 'name: quiet\nuser-invocable: false'));
    const checks = await examine(context);
    expect(failures(checks)).toEqual({});
    expect(checks.find(({ name }) => name === 'skills-listed').detail).toBe('Claude Code lists 1 skill everywhere');
    expect(api.requests).toHaveLength(1);

    box.write(join(box.claudeDir, 'settings.json'), '{"enabledPlugins":{"auto@skills-dir":false}}');
    const dry = await examine(await box.context({ dryRun: true }));
    expect(failures(dry)).toEqual({
      hooks: expect.stringContaining('Remove "auto@skills-dir"'),
      'skills-listed': expect.stringMatching(/not list release.*enabledPlugins/),
    });
    expect(api.requests).toHaveLength(1);
  });

  it.skipIf(!hasClaude)("asks in a project's checkout for the skills linked there", async () => {
    const { api, box, context } = await working();
    const cwd = join(box.home, 'till');
    execaSync('git', ['init', '-q', cwd], { env: box.env });
    routine('two', { cwd }).save(box.logs);
    await readLogs(context);
    await addSkill(context, { ...SKILL, project: 'till' }, []);
    expect(await checkListing(context)).toEqual({
      detail: 'Claude Code lists 0 skills everywhere, and 1 more in 1 of 1 checkout',
    });
    box.write(join(cwd, '.claude/settings.json'), '{"skillOverrides":{"release":"off"}}');
    expect((await checkListing(context)).detail).toBe(`in ${cwd}, Claude Code does not list release`);
    expect(api.requests).toEqual([]);
  });

  it.skipIf(!hasClaude).each([
    [{ hang: true }, /never answers.*ANTHROPIC_BASE_URL=http:\/\/127/],
    [{ status: 404, type: 'not_found_error', message: 'model: retired' }, /model.name=retired.*Set model.name/],
  ])('names the setting behind an endpoint that gives %o', async (reply, expected) => {
    const { context } = await working([reply], { model: { name: 'retired', timeoutSeconds: reply.hang ? 2 : 40 } });
    expect(failures(await examine(context))).toEqual({ model: expect.stringMatching(expected) });
  });

  it.skipIf(!hasClaude)('checks a service in its own environment', async () => {
    const { box, context } = await working();
    const file = box.write('unit', '');
    saveInstalled(box.state, {
      manager: 'systemd',
      file,
      ...(await defineService(context, systemd, systemd.launcher)),
    });
    rmSync(file);
    const later = await box.context({ env: { ...box.env, ANTHROPIC_MODEL: 'opus' }, dryRun: true });
    expect(failures(await examine(later))).toEqual({
      daemon: expect.stringContaining('journalctl --user'),
      'service-paths': expect.stringContaining(`gone: ${file}`),
      'service-environment': expect.stringContaining('ANTHROPIC_MODEL is opus here and unset in the service'),
      'service-login': expect.stringContaining('lacks ANTHROPIC_AUTH_TOKEN from your shell'),
    });
  });
});
