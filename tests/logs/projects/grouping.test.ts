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
  const paths = ['/home/a/shop', '/home/a/shop/.claude/worktrees/fix', '/home/a/shop/web', '/Users/b/code/shop'];
  expect(namesOf(paths.map((path) => folder(path)))).toEqual(['shop', 'shop', 'shop', 'shop']);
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

it('lets an alias decide', () => {
  expect(namesOf([folder('/home/a/shop'), folder('/home/a/till')], () => 'retail')).toEqual(['retail', 'retail']);
});
