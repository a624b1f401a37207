import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { digest } from '../../src/common/text/hash.js';
import { shop, wrapperFailure } from '../evaluate/shop.js';
import { sandbox } from '../support/sandbox.js';

function withOneLesson() {
  const box = shop();
  box.talks(0, 6, wrapperFailure);
  return box;
}

async function serve(box, args = []) {
  const server = box.harvest(['dashboard', ...args]);
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, 'data');
  return { server, url: new URL(/http:\S+/.exec(line.toString())[0]) };
}

async function visit(url, options = {}) {
  const [response] = await once(request(url, options).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const dataIn = (page) => JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/.exec(page)[1]);

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/-(shm|wal)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, digest(readFileSync(path, 'base64'))]);
}

describe('harvest dashboard', () => {
  it('serves the page on loopback, to its own names alone, and only to read', async () => {
    const { server, url } = await serve(sandbox());
    expect(url.hostname).toBe('127.0.0.1');
    const page = await visit(url);
    expect(page).toMatchObject({ status: 200, headers: { 'cache-control': 'no-store', 'x-frame-options': 'DENY' } });
    expect((await visit(url, { headers: { host: `localhost:${url.port}` } })).status).toBe(200);
    for (const host of ['example.test', `localhost.example.test:${url.port}`, '127.0.0.1.example.test']) {
      const body = 'The dashboard answers only to 127.0.0.1 and localhost.\n';
      expect(await visit(url, { headers: { host } })).toMatchObject({ status: 403, body });
    }
    expect((await visit(url, { method: 'POST' })).status).toBe(405);
    expect((await visit(new URL('/harvest.db', url))).status).toBe(404);

    const second = await sandbox().harvest(['dashboard', '--port', url.port]);
    expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('it is in use') });
    server.kill('SIGINT');
    expect((await server).exitCode).toBe(0);
  });

  it('shows new conversations on a reload, changes no file, and outlives a broken setting', async () => {
    const box = withOneLesson();
    await box.json(['scan']);
    const { url } = await serve(box);
    expect(dataIn((await visit(url)).body).repeats.days).toHaveLength(6);
    box.talks(6, 7, wrapperFailure);
    const before = filesIn(box.root);
    expect(dataIn((await visit(url)).body).repeats.days).toHaveLength(7);
    expect(filesIn(box.root)).toEqual(before);

    box.configure({ writer: 'nobody' });
    expect(await visit(url)).toMatchObject({
      status: 500,
      body: expect.stringMatching(/cannot be shown.*config\.yaml/s),
    });
    box.configure({});
    expect((await visit(url)).status).toBe(200);
  });

  it('writes one private file with --out, and none in a dry run', async () => {
    const box = withOneLesson();
    const file = join(box.root, 'pages/skills.html');
    await box.json(['dashboard', '--out', 'pages/skills.html', '--dry-run']);
    expect(existsSync(file)).toBe(false);
    expect(await box.json(['dashboard', '--out', 'pages/skills.html'])).toEqual({ file, bytes: statSync(file).size });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const { candidates } = await box.json(['dashboard']);
    expect(candidates.list).toMatchObject([{ ready: true, occurrences: 6 }]);
    expect(dataIn(box.read(file)).candidates).toEqual(candidates);
  });

  it('names the cause when it cannot do as asked', async () => {
    const box = sandbox();
    expect(await box.harvest(['dashboard', '--out', box.home])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`Cannot write ${box.home}`),
    });
    expect(await box.harvest(['dashboard', '--logs', 'lgos'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('lgos does not exist'),
    });
    expect((await box.harvest(['dashboard', '--port', 'eighty'])).exitCode).toBe(2);
    expect((await box.harvest(['dashboard', '--port', '80', '--out', 'a.html'])).exitCode).toBe(2);
  });
});
