import { expect, it } from 'vitest';
import { groupFolders } from '../../../src/logs/projects/grouping.js';

const folder = (path, clues = {}) => ({
  path,
  remotes: [],
  files: [],
  usesGit: true,
  conversations: 1,
  firstSeen: path.length,
  ...clues,
});
const namesOf = (folders, aliasOf = () => undefined) => {
  const projects = groupFolders(folders, aliasOf);
  expect(groupFolders(folders.toReversed(), aliasOf)).toEqual(projects);
  return folders.map(({ path }) => projects.get(path));
};

it('joins worktrees, subfolders and one path on two machines', () => {
  const paths = ['/home/a/shop', '/home/a/shop/.claude/worktrees/fix', '/home/a/shop/web', 'C:\\Users\\b\\Shop'];
  expect(namesOf(paths.map((path) => folder(path, { conversations: 99 - path.length })))).toEqual([
    'shop',
    'shop',
    'shop',
    'shop',
  ]);
});

it('joins a renamed repository by its remote, or by the files edited in both', () => {
  const files = ['a', 'b', 'c', 'd', 'e'].map((name) => `src/cart/${name}.py`);
  for (const clues of [{ remotes: ['example.com/x/shop'] }, { files }]) {
    const folders = [folder('/home/a/shop', { ...clues, conversations: 2 }), folder('/home/a/store', clues)];
    expect(namesOf(folders)).toEqual(['shop', 'shop']);
  }
});

it("keeps two clients' projects of one name apart", () => {
  expect(namesOf([folder('/home/a/x/api'), folder('/home/a/yy/api')])).toEqual(['api', 'api-2']);
  const [one, other] = ['x', 'yy'].map((client) =>
    folder(`/home/a/${client}/shop`, { remotes: [`host/${client}/shop`] }),
  );
  expect(namesOf([one, other])).toEqual(['shop', 'shop-2']);
});

it.each([
  [
    ['/home/a/acme/storefront', '/home/a/globex/storefront'],
    ['storefront', 'storefront-2'],
  ],
  [
    ['/home/a/x/api', '/home/a/yy/api', '/home/a/code/api-2'],
    ['api', 'api-3', 'api-2'],
  ],
  [
    ['/home/a/.warp/worktrees/shop/fix', '/home/a/.warp/worktrees/blog/fix'],
    ['shop', 'blog'],
  ],
  [
    ['/home/a/code/worktrees/shop-fix', '/home/a/code/worktrees/blog-fix'],
    ['shop-fix', 'blog-fix'],
  ],
  [
    ['/home/a/x/shop', '/home/a/yy/shop', '/home/a/.codex/worktrees/1f/shop'],
    ['shop', 'shop-2', 'shop-3'],
  ],
  [
    ['/home/a/x/shop', '/home/a/yy/shop', '/home/a/yy/shop-worktrees/fix'],
    ['shop', 'shop-2', 'shop-2'],
  ],
  [
    ['/home/a/x/shop', '/home/a/.codex/worktrees/1f/shop', '/home/a/conductor/workspaces/shop/oslo'],
    ['shop', 'shop', 'shop'],
  ],
])('goes by layouts and never by a name alone: %j', (paths, names) => {
  expect(namesOf(paths.map((path) => folder(path)))).toEqual(names);
});

it.each([[['/a/shop', '/a/shop-fix']], [['/a/shop-fix']], [['/a/shop/main', '/a/shop/fix']]])(
  'names a project for its repository, not for its busiest worktree: %j',
  (paths) => {
    const folders = paths.map((path, index) =>
      folder(path, { remotes: ['host/x/shop'], conversations: 1 + 9 * index }),
    );
    expect(new Set(namesOf(folders))).toEqual(new Set(['shop']));
  },
);

it.each([
  [true, 2, 'shop'],
  [true, 3, 'shop-2'],
  [false, 1, 'shop-2'],
])('puts a stray with the one repository of its name (git: %s, conversations: %i)', (usesGit, conversations, name) => {
  const folders = [folder('/a/shop', { usesGit }), folder('/old/shop', { usesGit: false, conversations })];
  expect(namesOf(folders)).toEqual(['shop', name]);
});

it('lets an alias decide', () => {
  expect(namesOf([folder('/home/a/shop'), folder('/home/a/till')], () => 'retail')).toEqual(['retail', 'retail']);
});
