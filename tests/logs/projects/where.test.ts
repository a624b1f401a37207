import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../../demo/transcript.js';
import { undo } from '../../../src/library/journal.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { findProject, projectOf } from '../../../src/logs/projects/find.js';
import { conversationsInScope, sendableTest } from '../../../src/logs/scope.js';
import { eventsOf, listConversations, listProjects, partsOf } from '../../../src/store/conversations.js';
import { listLessons } from '../../../src/store/lessons.js';
import { listRecords } from '../../../src/store/skills.js';
import { lesson, publishLessons } from '../../support/lesson.js';
import { sandbox } from '../../support/sandbox.js';

const talk = (id, cwd, at = 1e12) => new Transcript({ id, at, cwd });
const moved = (transcript, cwd) => Object.assign(transcript, { cwd });
const git = (box, ...args) =>
  execaSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { env: box.env });

function repository(box, path) {
  git(box, 'init', '-q', join(box.home, path));
  return join(box.home, path);
}

async function read(box) {
  const said = [];
  const context = await box.context({ reporter: { say: (message) => said.push(message), progress() {} } });
  const summary = await readLogs(context);
  const texts = {};
  for (const { id, project } of conversationsInScope(context)) {
    texts[project] = [
      ...(texts[project] ?? []),
      ...eventsOf(context.db, id).map((one) => one.text ?? one.command ?? one.path),
    ];
  }
  return { context, summary, texts, said, all: JSON.stringify(context.db.all('SELECT data FROM events')) };
}

describe('an event belongs to the folder that it happened in', () => {
  it.each([true, false])('after the conversation moved, read in one go or two (on disk: %s)', async (isThere) => {
    const box = sandbox();
    const [shop, till] = ['shop', 'till'].map((name) => (isThere ? repository(box, name) : `/srv/${name}`));
    const one = moved(talk('one', shop).prompt('look').run('ls'), till).prompt('ship').edit('src/a.ts');
    one.save(join(box.logs, 'a'));
    expect((await read(box)).summary.conversations).toBe(1);
    moved(moved(one, `${till}/src`).run('make'), shop)
      .reply('Shipped.')
      .prompt('back')
      .save(join(box.logs, 'b'));
    const { texts, context, summary } = await read(box);
    expect(texts).toEqual({ shop: ['look', 'ls', 'back'], till: ['ship', 'src/a.ts', 'make', 'Shipped.'] });
    expect([summary.conversations, partsOf(context.db, 'one').length]).toEqual([0, 2]);
  });

  it('when a call names another repository, but not for a subfolder, a worktree or a scratch folder', async () => {
    const box = sandbox();
    const [shop] = [repository(box, 'shop'), repository(box, 'till')];
    git(box, '-C', shop, 'commit', '-qm', 'a', '--allow-empty');
    git(box, '-C', shop, 'worktree', 'add', '-q', '../shop-fix');
    const one = talk('one', shop).prompt('go').run('cd ../till && make').edit('../till/b.ts').run('cd /tmp && ls');
    moved(moved(one, `${shop}/web`).run('vite'), `${shop}-fix`)
      .edit('a.ts')
      .save(box.logs);
    const { texts, context } = await read(box);
    expect(texts).toEqual({ shop: ['go', 'cd /tmp && ls', 'vite', 'a.ts'], till: ['make', 'b.ts'] });
    expect(listConversations(context.db)).toHaveLength(2);
  });

  it('on Windows', async () => {
    const box = sandbox();
    const one = talk('one', 'C:\\Users\\Sam\\my shop').prompt('go');
    one.tool('Edit', { file_path: 'c:\\Users\\Sam\\my shop\\src\\cart.ts' }, 'Updated.');
    one.run('cat "/c/Users/Sam/my shop/a.md" C:/Users/Sam/.npmrc');
    moved(moved(one, 'c:\\Users\\Sam\\my shop\\web').run('vite'), 'D:\\till').run('make').save(box.logs);
    const { texts, all } = await read(box);
    expect(texts).toEqual({ 'my shop': ['go', 'src/cart.ts', 'cat "a.md" ~/.npmrc', 'vite'], till: ['make'] });
    expect(all).not.toMatch(/sam/i);
  });
});

describe('a project', () => {
  const copyAway = (from, to) => {
    cpSync(from, to, { recursive: true });
    rmSync(from, { recursive: true });
  };

  it.each([renameSync, copyAway])(
    'follows a repository with no remote, and its lessons follow its name (%#)',
    async (move) => {
      const box = sandbox();
      const [shop, store] = [repository(box, 'shop'), join(box.home, 'store')];
      if (move === copyAway) git(box, '-C', shop, 'commit', '-qm', 'a', '--allow-empty');
      talk('one', shop).prompt('go').save(box.logs);
      const { context } = await read(box);
      await publishLessons(context, lesson());
      move(shop, store);
      expect(projectOf(context, store).name).toBe('shop');
      talk('two', store).prompt('again').save(box.logs);
      expect((await read(box)).texts).toEqual({ store: ['go', 'again'] });
      expect(
        [...listLessons(context.db), ...listRecords(context.db, box.library)].map(({ project }) => project),
      ).toEqual(['store', 'store']);
      expect((await undo(context)).kind).toBe('publish');
    },
  );

  it("is not its copy's, and keeps its name when the database is lost", async () => {
    const box = sandbox();
    const [first, second] = [repository(box, 'acme/api'), join(box.home, 'globex/api')];
    git(box, '-C', first, 'commit', '-qm', 'a', '--allow-empty');
    cpSync(first, second, { recursive: true });
    const oldest = talk('one', first).prompt('acme').save(box.logs);
    talk('two', second, 2e12).prompt('globex').save(box.logs);
    const { texts, context } = await read(box);
    expect(texts).toEqual({ api: ['acme'], 'api-2': ['globex'] });
    context.close();
    for (const file of [oldest, ...['', '-wal', '-shm'].map((end) => context.paths.database + end)])
      rmSync(file, { force: true });
    expect((await read(box)).texts).toEqual({ 'api-2': ['globex'] });
  });

  it('is found by name, remote or folder, stored or not', async () => {
    const box = sandbox();
    const [shop, clone, other] = ['shop', 'second', 'other/shop'].map((path) => repository(box, path));
    for (const each of [shop, clone]) git(box, '-C', each, 'remote', 'add', 'origin', 'git@example.com:Acme/shop.git');
    talk('one', shop).prompt('go').save(box.logs);
    const { context } = await read(box);
    for (const typed of ['SHOP', '~/second', 'example.com/acme/shop']) {
      expect(findProject(context, typed)).toEqual({ name: 'shop', folders: [shop], remote: 'example.com/acme/shop' });
    }
    expect(projectOf(context, other).name).toBe('shop-2');
    expect(listProjects(context.db)).toHaveLength(1);
    expect(() => findProject(context, 'shoop')).toThrow('one of: shop');
  });
});

describe('projects.exclude', () => {
  it.each([
    ['~/link', 'disk/acme'],
    ['~/disk/acme', 'link'],
    ['~/links', 'disk/acme'],
    ['~/links/*', 'disk/acme/web'],
    ['~/caf\u00e9', 'cafe\u0301'],
    ['cafe\u0301', 'caf\u00e9/web'],
    ['C:\\Clients\\Acme', 'c:\\clients\\acme\\web'],
    ['C:/Clients/*', 'C:\\Clients\\Acme'],
    ['acme', 'C:\\Clients\\Acme\\web'],
    ['~/clients', 'C:\\Users\\sam\\clients\\acme'],
  ])('%s leaves out %s', async (pattern, folder) => {
    const box = sandbox();
    for (const path of ['disk/acme', 'links']) mkdirSync(join(box.home, path), { recursive: true });
    for (const link of ['link', 'links/a']) symlinkSync(join(box.home, 'disk/acme'), join(box.home, link));
    box.configure({ projects: { exclude: [pattern] } });
    talk('one', folder.includes(':') ? folder : join(box.home, folder))
      .prompt('narwhal')
      .save(box.logs);
    talk('two', '/srv/shop').prompt('go').save(box.logs);
    expect(await read(box)).toMatchObject({
      all: expect.not.stringContaining('narwhal'),
      texts: { shop: ['go'] },
      said: [],
    });
  });

  const REACHES = [
    'cd ../clients/acme && make',
    '(cd ~/clients/acme; make)',
    'cd .. && cd clients && ls',
    'git -C "$HOME/clients/acme" log',
    'make --directory=../clients/acme',
    'bash -c "cd ../clients && ls"',
    `D=~/cli; cat \${D}ents/acme/a.txt`,
    'cat ../cli*/acme/a.txt',
    'grep -r price ..',
    'sort < ../clients/acme/a.txt',
    `python -c "open('../clients/acme/a.txt')"`,
    'cat vendor/a.txt',
    'type ..\\clients\\acme\\a.txt',
    `echo ${'x '.repeat(700)}; cat ../clients/acme/a.txt`,
  ];

  function reaching(commands) {
    const box = sandbox();
    const shop = repository(box, 'shop');
    symlinkSync(repository(box, 'clients/acme'), join(shop, 'vendor'));
    for (const [index, command] of commands.entries()) {
      const one = talk(`talk-${index}`, shop).prompt('look').run('grep -r clients src').reply('Nothing.').prompt('go');
      one
        .fail(command, 'error: narwhal is unpaid')
        .reply('The narwhal deal.')
        .prompt('so?')
        .run('make')
        .reply('Narwhal, I said.');
      one.save(box.logs);
    }
    return box;
  }
  const left = (commands) => ({
    shop: commands.flatMap(() => ['look', 'grep -r clients src', 'Nothing.', 'go', 'so?', 'make']),
  });

  it.each(['~/clients', 'clients', '~/cl*'])(
    "%s leaves out a command that reaches in, and the agent's words from then on",
    async (pattern) => {
      const box = reaching(REACHES);
      box.configure({ projects: { exclude: [pattern] } });
      const { texts, all } = await read(box);
      expect(texts).toEqual(left(REACHES));
      expect(all).not.toMatch(/narwhal/i);
    },
  );

  it('holds for what is already stored, with its logs gone', async () => {
    const commands = REACHES.slice(0, -1);
    const box = reaching(commands);
    talk('there', join(box.home, 'clients/acme')).prompt('narwhal').save(box.logs);
    expect((await read(box)).all).toContain('narwhal is unpaid');
    rmSync(box.logs, { recursive: true });
    box.configure({ projects: { exclude: ['~/clients'] } });
    const { texts, context } = await read(box);
    expect(texts).toEqual(left(commands));
    const sendable = listConversations(context.db)
      .map(({ id }) => id)
      .filter(sendableTest(context));
    expect(JSON.stringify(sendable.map((id) => eventsOf(context.db, id)))).not.toMatch(/narwhal/i);
  });

  it.each([
    ['Read', { file_path: '../clients/acme/a.txt' }],
    ['Grep', { pattern: 'price', path: '..' }],
  ])("leaves out the agent's words after %s reached in, those on an earlier failure too", async (tool, input) => {
    const box = reaching([]);
    box.configure({ projects: { exclude: ['~/clients'] } });
    const one = talk('one', join(box.home, 'shop')).prompt('go').fail('make', 'error: no price');
    one.tool(tool, input, 'narwhal').reply('It fails since the narwhal is unpaid.').prompt('no, stop').save(box.logs);
    expect(await read(box)).toMatchObject({
      texts: { shop: ['go', 'make', 'no, stop'] },
      all: expect.not.stringContaining('narwhal'),
    });
  });

  it('gives back what it left out when it is lifted', async () => {
    const box = reaching(['cat ../clients/acme/a.txt']);
    box.configure({ projects: { exclude: ['~/clients'] } });
    await read(box);
    box.configure({});
    expect((await read(box)).texts.shop).toEqual(
      expect.arrayContaining(['cat ../clients/acme/a.txt', 'The narwhal deal.']),
    );
  });

  it('reports a pattern that matches nothing', async () => {
    const box = reaching(['ls']);
    box.configure({ projects: { exclude: ['~/cleints', '~/clients'] } });
    expect((await read(box)).said).toEqual([
      expect.stringMatching(/projects\.exclude.*"~\/cleints" matches no folder/),
    ]);
  });
});
