import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { agreeing, answeringAs, names, withOneJob } from '../runs/night/fixture.js';
import { mockApi } from '../support/mock-api.js';
import { claudeEnv, hasClaude, listedSkills } from '../support/real-claude.js';
import { checkout, createSandbox } from '../support/sandbox.js';

const NOT_COMMITTED = new Set(['.git', 'node_modules', 'dist', '.cache', '.demo']);
const INSTALL_MS = 300_000;

// Slow, and in need of the npm registry, so `.ci/run` asks for them by name.
describe.skipIf(!process.env.HARVEST_INSTALL_TESTS)('installed outside the checkout', () => {
  let place = { root: '', env: {}, remove() {} };
  const folder = (name) => join(place.root, name);
  const gitUrl = () => `git+file://${folder('repository')}`;

  beforeAll(async () => {
    place = createSandbox();
    await commitWorkingTree(folder('repository'), place.env);
  });
  afterAll(() => place.remove());

  const routes = {
    async 'from a packed fresh clone'() {
      await execa('git', ['clone', folder('repository'), folder('clone')]);
      const [{ filename }] = JSON.parse((await npm(['pack', '--json'], folder('clone'))).stdout);
      await npm(['install', '-g', '--prefix', folder('packed'), join(folder('clone'), filename)], place.root);
      rmSync(folder('clone'), { recursive: true });
      return folder('packed/bin/harvest');
    },
    async 'from git, into a project'() {
      mkdirSync(folder('project'));
      await npm(['init', '--yes'], folder('project'));
      await npm(['install', '--allow-git=root', gitUrl()], folder('project'));
      return folder('project/node_modules/.bin/harvest');
    },
    async 'from git, globally, once the missing --install-links is added'() {
      const install = ['install', '-g', '--prefix', folder('global'), '--allow-git=root', gitUrl()];
      await expect(npm(install, place.root)).rejects.toThrow(
        'npm install -g --install-links --allow-git=root <git url>',
      );
      expect(existsSync(folder('global/bin/harvest'))).toBe(false);
      await npm([...install, '--install-links'], place.root, { NODE_ENV: 'production' });
      return folder('global/bin/harvest');
    },
  };

  describe.each(Object.keys(routes))('%s', (route) => {
    let bin = '';

    it('installs', { timeout: INSTALL_MS }, async () => {
      bin = await routes[route]();
      expect(existsSync(bin)).toBe(true);
    });

    it('harvests a skill with the offline writer', async () => {
      const box = withOneJob();
      const { waiting } = await harvest(bin, box, ['--now', '--writer', 'offline']);
      expect(waiting).toHaveLength(1);
      await harvest(bin, box, ['accept', '--all']);
      expect(box.read(join(box.library, waiting[0].name, 'SKILL.md'))).toContain('make bundle TARGET=pages');
      expect((await harvest(bin, box, ['list'])).skills).toContainEqual(
        expect.objectContaining({ name: waiting[0].name, status: 'active' }),
      );
    });

    it("has the dashboard's page", async () => {
      const box = withOneJob();
      const { file } = await harvest(bin, box, ['dashboard', '--out', 'page.html']);
      expect(box.read(file)).toContain('Repeats per conversation');
    });

    it.skipIf(!hasClaude)('harvests a skill with the claude writer, and Claude Code lists it', async () => {
      const api = await mockApi(answeringAs(agreeing));
      const box = withOneJob(claudeEnv(api));
      expect(names((await harvest(bin, box, ['--now'])).published)).toEqual(['publish-site']);
      expect(await listedSkills(box)).toContain('auto:remember');
    });
  });
});

/** So that what is tested is the code as it stands, committed or not. */
async function commitWorkingTree(repository, env) {
  cpSync(checkout, repository, { recursive: true, filter: (path) => !NOT_COMMITTED.has(basename(path)) });
  const git = execa({ cwd: repository, env, extendEnv: false });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.com commit --message snapshot`;
}

/** With the person's registry and cache, but without what `npm test` says of the checkout. */
function npm(args, cwd, extraEnv = {}) {
  const ofCheckout = /^(?:npm_(?:package_|lifecycle_|config_(?:local_prefix|engine_strict)$)|NODE_ENV$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ofCheckout.test(name)));
  env.PATH = env.PATH.split(':')
    .filter((path) => !path.endsWith('node_modules/.bin'))
    .join(':');
  return execa('npm', args, {
    cwd,
    env: { ...env, npm_config_prefer_offline: 'true', ...extraEnv },
    extendEnv: false,
    stdin: 'ignore',
  });
}

async function harvest(bin, box, args) {
  const options = { cwd: box.root, env: box.env, extendEnv: false, stdin: 'ignore' };
  return JSON.parse((await execa(bin, [...args, '--json'], options)).stdout);
}
