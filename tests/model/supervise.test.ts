import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { supervise } from '../../src/model/supervise.js';
import { checkout, sandbox } from '../support/sandbox.js';

const PATIENTLY = { timeout: 30_000 };

/** Three generations that ignore SIGTERM, the second in a session of its own. Each holds a socket while it lives. */
function stubbornTree() {
  const box = sandbox();
  const script = box.write(
    'tree.cjs',
    `const depth = Number(process.argv[2] ?? 0);
     process.on('SIGTERM', () => {});
     require('net').createServer().listen('socket' + depth);
     setTimeout(() => process.exit(), 60_000);
     if (depth < 2) require('child_process').fork(__filename, [depth + 1], { detached: depth === 0 });`,
  );
  const sockets = [0, 1, 2].map((depth) => join(box.root, `socket${depth}`));
  return {
    script,
    options: { env: box.env, cwd: box.root },
    grown: () => vi.waitUntil(() => sockets.every(existsSync), PATIENTLY),
    living: async () => (await Promise.all(sockets.map(answers))).filter(Boolean).length,
  };
}

function answers(path) {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(Boolean(socket.destroy()))).on('error', () => resolve(false));
  });
}

function shell(script, options = {}) {
  const box = sandbox();
  return supervise('sh', ['-c', script], { env: box.env, cwd: box.root, ...options });
}

describe('a supervised program', () => {
  it('gets its input and only the given environment, and reports its output and status', async () => {
    const run = await shell('cat; echo "[$VITEST]" >&2; exit 3', { input: '日本語\n' });
    expect(run).toEqual({ stdout: '日本語\n', stderr: '[]\n', exitCode: 3 });
  });

  it('may leave a large input unread', async () => {
    expect(await shell('exit 0', { input: 'x'.repeat(5_000_000) })).toMatchObject({ exitCode: 0 });
  });

  it('keeps the end of endless output', async () => {
    const { stdout } = await shell('head -c 40000000 /dev/zero; echo end');
    expect(stdout.length).toBeLessThanOrEqual(16 * 1024 * 1024);
    expect(stdout.slice(-4)).toBe('end\n');
  });

  it('says why it could not start, or which signal ended it', async () => {
    const { env, root } = sandbox();
    expect((await supervise('absent', [], { env, cwd: root })).startError).toContain('ENOENT');
    expect(await shell('kill -KILL $$')).toMatchObject({ exitCode: undefined, signal: 'SIGKILL' });
  });

  it('is not waited for beyond its own end', async () => {
    expect(await shell('sleep 600 & echo done')).toMatchObject({ exitCode: 0, stdout: 'done\n' });
  });

  it('is stopped by a time-out', async () => {
    expect(await shell('sleep 600 & wait', { timeoutMs: 300 })).toMatchObject({ stoppedBy: 'timeout' });
  });

  it('is not started once the signal is aborted', async () => {
    expect(await shell('echo ran', { signal: AbortSignal.abort() })).toMatchObject({ stoppedBy: 'abort', stdout: '' });
  });

  it('loses its whole tree when stopped, though it ignores SIGTERM', async () => {
    const tree = stubbornTree();
    const stop = new AbortController();
    const run = supervise('node', [tree.script], { ...tree.options, signal: stop.signal });
    await tree.grown();
    expect(await tree.living()).toBe(3);
    stop.abort();
    expect(await run).toMatchObject({ stoppedBy: 'abort', signal: 'SIGKILL' });
    await expect.poll(tree.living, PATIENTLY).toBe(0);
  });

  it('loses its whole tree when the parent is killed with SIGKILL', async () => {
    const tree = stubbornTree();
    const source = `import { supervise } from '${pathToFileURL(join(checkout, 'dist/model/supervise.js'))}';
      await supervise(...${JSON.stringify(['node', [tree.script], tree.options])});`;
    const parent = execa(process.execPath, ['--input-type=module', '-e', source], { reject: false });
    onTestFinished(() => void parent.kill());
    await tree.grown();
    expect(await tree.living()).toBe(3);
    parent.kill('SIGKILL');
    await expect.poll(tree.living, PATIENTLY).toBe(0);
  });
});
