import { describe, expect, it } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { History, ordinary } from './history.js';

const titles = (candidates) => candidates.map(({ title }) => title);

describe('workflows', () => {
  it('never makes plain git, ls and cat ready, nor the checks that any agent runs', async () => {
    const history = new History().repeat(30, (talk) =>
      ordinary(talk)
        .run('ls -la && cat README.md')
        .run('uv run pytest -q 2>&1 | tail -5', '12 passed')
        .run('uv run ruff check .')
        .run('git diff')
        .run('git add -A && git commit -m "fix" && git push'),
    );
    expect(titles((await history.scan()).ready)).toEqual([]);
  });

  it('folds spellings, gaps and a changed order into one candidate', async () => {
    const history = new History().background().repeat(8, (talk, index) => {
      const steps = ['./scripts/seed-db.sh --small', `${index % 2 ? 'cd /home/dev/shop && ' : ''}make fixtures | tail`];
      ordinary(talk).run(steps[index % 4 === 3 ? 1 : 0]);
      if (index % 3 === 0) talk.run('git status').run('ls');
      talk.run(steps[index % 4 === 3 ? 0 : 1]);
    });
    const { ready } = await history.scan();
    expect(ready).toMatchObject([
      { kind: 'workflow', conversations: 8, commands: ['./scripts/seed-db.sh --small', 'make fixtures'] },
    ]);
  });

  it('keeps an environment prefix, and puts a placeholder for an argument that varies', async () => {
    const history = new History()
      .background()
      .repeat(7, (talk, index) => ordinary(talk).run(`RAILS_ENV=staging bin/rails tenants:sync acme${index}`));
    expect((await history.scan()).ready[0].commands).toEqual(['RAILS_ENV=staging bin/rails tenants:sync <value>']);
  });

  it('names the file after which a generated one must be refreshed, and makes that a lesson', async () => {
    const history = new History()
      .background(20)
      .repeat(7, (talk) => ordinary(talk).edit('api/shop.proto').run('buf generate'));
    const { ready, jobs } = await history.scan();
    expect(titles(ready)).toEqual(['After changing `api/shop.proto`, run `buf generate`']);
    expect(jobs.map(({ kind }) => kind)).toEqual(['lessons']);
  });

  it('finds files that change together, but not a file and its test', async () => {
    const history = new History()
      .background()
      .repeat(7, (talk) => ordinary(talk).edit('locales/en.json').edit('locales/de.json'))
      .repeat(9, (talk) => ordinary(talk).edit('src/cart.py').edit('tests/test_cart.py'));
    expect(titles((await history.scan()).ready)).toEqual(['Change `locales/de.json` and `locales/en.json` together']);
  });

  it('needs more than 5 occurrences in at least 3 conversations, both of them settings', async () => {
    const history = new History().background().repeat(5, (talk) => ordinary(talk).run('./scripts/warm-cache.sh'));
    history.repeat(2, (talk) => {
      for (const word of ['one', 'two', 'three', 'four']) talk.prompt(`try ${word}`).run('./scripts/flash.sh');
    });
    const { ready, candidates } = await history.scan();
    expect(ready).toEqual([]);
    expect(candidates.map(({ whyNot }) => whyNot)).toContain(
      'Seen 8 times in 2 conversations; it needs more than 5, in at least 3.',
    );
    const box = sandbox();
    box.configure({ mining: { occurrences: 4, conversations: 2 } });
    expect((await history.scan(box)).ready).toHaveLength(2);
  });

  it("drops the steps of someone else's skill, and keeps a chain of skills", async () => {
    const dir = (name) => `/home/dev/.claude/skills/${name}`;
    const history = new History()
      .background()
      .repeat(8, (talk) => talk.slash('ship', dir('ship')).run('./scripts/ship.sh'))
      .repeat(7, (talk) => ordinary(talk).slash('tidy', dir('tidy')).slash('audit', dir('audit')));
    const { ready, candidates } = await history.scan();
    expect(titles(ready)).toEqual(['Chain the skills /tidy → /audit']);
    expect(candidates.find(({ title }) => title.includes('ship.sh')).whyNot).toMatch(/dictates/);
  });

  it('drops steps that CLAUDE.md gives and the agent follows', async () => {
    const box = sandbox();
    box.write('shop/CLAUDE.md', 'Before a demo, run `./scripts/warm-cache.sh`.\n');
    const history = new History(`${box.root}/shop`)
      .background()
      .repeat(8, (talk) => ordinary(talk).run('./scripts/warm-cache.sh'));
    const { ready, candidates } = await history.scan(box);
    expect(ready).toEqual([]);
    expect(candidates[0].whyNot).toBe('CLAUDE.md already gives these steps, and the agent follows them.');
  });

  it('does not make a replaced procedure ready', async () => {
    const history = new History()
      .background()
      .repeat(7, (talk) => talk.prompt('deploy to staging').run('./scripts/deploy-heroku.sh'))
      .repeat(6, (talk) => talk.prompt('deploy to staging').run('./scripts/deploy-fly.sh'));
    const { ready } = await history.scan();
    expect(ready.map(({ commands }) => commands)).toEqual([['./scripts/deploy-fly.sh']]);
  });
});

describe('commands that only look alike', () => {
  it('joins two ways to refresh one generated thing', async () => {
    const history = new History().background(20).repeat(8, (talk, index) =>
      ordinary(talk)
        .edit(`db/queries/${talk.id}.sql`)
        .run(index % 2 ? 'make queries' : 'sqlc generate'),
    );
    const { ready } = await history.scan();
    expect(ready).toMatchObject([{ conversations: 8, after: 'changing `db/queries/*.sql`' }]);
  });

  it('takes no lesson from probing a running system, or from checks in any spelling', async () => {
    const history = new History().repeat(12, (talk) =>
      ordinary(talk)
        .run('docker compose exec db psql -c "select 1"')
        .run('curl -s localhost:3000/health')
        .run('bin/rails routes')
        .run('pnpm turbo run typecheck')
        .run('pnpm --filter web exec vitest run')
        .run('./gradlew :feature:cart:testDebugUnitTest --offline'),
    );
    expect(titles((await history.scan()).ready)).toEqual([]);
  });
});
