import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { addSkill } from '../../../src/library/publish.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { tryLock } from '../../../src/store/lock.js';
import { routine } from '../../support/daemon.js';
import { sandbox } from '../../support/sandbox.js';
import { standInManagers } from './service/managers.js';

describe('harvest uninstall', () => {
  it('takes the service, links and exclude lines, then the state, and nothing of anyone else', async () => {
    const box = sandbox();
    standInManagers(box);
    box.configure({ writer: 'offline' });
    const shop = join(box.root, 'shop');
    execFileSync('git', ['init', '-q', shop], { env: box.env });
    const exclude = box.write('shop/.git/info/exclude', 'mine\n');
    box.write('state/notes.txt', 'not ours');
    routine('one', { cwd: shop }).save(box.logs);
    const context = await box.context();
    await readLogs(context);
    const skill = {
      name: 'release',
      description: 'Releases shop.',
      body: 'Go.',
      project: 'shop',
      job: 'j',
      kind: 'job',
    };
    const { path } = await addSkill(context, skill, []);
    context.close();
    const { file } = await box.json(['service', 'install']);
    const link = join(shop, '.claude/skills/release');

    expect(await box.json(['uninstall', '--purge', '--dry-run'])).toMatchObject({ service: file, links: [link] });
    expect([file, link, context.paths.database].map(existsSync)).toEqual([true, true, true]);
    await box.json(['uninstall']);
    expect([file, link, context.paths.database].map(existsSync)).toEqual([false, false, true]);
    expect(box.read(exclude)).toBe('mine\n');
    const unasked = await box.harvest(['uninstall', '--purge']);
    expect([unasked.exitCode, existsSync(context.paths.database)]).toEqual([2, true]);
    await box.json(['uninstall', '--purge', '--yes']);
    expect([readdirSync(box.state), existsSync(path)]).toEqual([['notes.txt'], true]);
  });

  it('lets someone with broken settings and a damaged database leave', async () => {
    const box = sandbox();
    box.write('state/config.yaml', 'writer: [');
    box.write('state/harvest.db', 'not a database, but long enough to be looked at');
    await box.json(['uninstall', '--purge', '--yes']);
    expect(existsSync(box.state)).toBe(false);
  });

  it('does not pull the state from under a daemon started by hand', async () => {
    const box = sandbox();
    const lock = tryLock(box.state, 'daemon');
    const { exitCode, stderr } = await box.harvest(['uninstall', '--purge', '--yes']);
    lock.release();
    expect([exitCode, stderr, existsSync(box.state)]).toEqual([1, expect.stringContaining('still running'), true]);
  });
});
