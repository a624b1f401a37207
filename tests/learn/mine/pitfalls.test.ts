import { describe, expect, it } from 'vitest';
import { History, ordinary } from './history.js';

const REFUSED = 'psycopg.OperationalError: connection to server at "127.0.0.1", port 5432 failed: Connection refused';

describe('pitfalls', () => {
  it('pairs a failure with what cured it, whichever command met it', async () => {
    const history = new History().background().repeat(8, (talk, index) => {
      const command = index % 2 ? 'uv run pytest' : 'uv run python manage.py check';
      ordinary(talk).fail(command, REFUSED).run('cat compose.yaml').run('docker compose up -d db').run(command);
    });
    const { ready } = await history.scan();
    expect(ready).toMatchObject([
      { kind: 'pitfall', conversations: 8, failure: { cure: { how: 'first', commands: ['docker compose up -d db'] } } },
    ]);
  });

  it('gives no credit to what was tried before the failure came again', async () => {
    const history = new History().repeat(7, (talk) =>
      ordinary(talk)
        .fail('pnpm test', REFUSED)
        .run('pnpm install')
        .fail('pnpm test', REFUSED)
        .run('pnpm db:start')
        .run('pnpm test --run'),
    );
    expect((await history.scan()).ready.map(({ commands }) => commands)).toEqual([['pnpm db:start']]);
  });

  it("takes an exported variable for the cure, and Gradle's deepest reason for the error", async () => {
    const output =
      '* What went wrong:\nA problem occurred.\n> Failed to apply plugin.\n   > It requires Java 21.\n\nBUILD FAILED in 2s';
    const history = new History().repeat(7, (talk, index) => {
      const command = `./gradlew :app:${index % 2 ? 'assembleDebug' : 'lint'}`;
      ordinary(talk).fail(command, output).run(`export JAVA_HOME=/opt/jdk21 && ${command}`);
    });
    const { ready } = await history.scan();
    expect(ready).toMatchObject([{ kind: 'pitfall', failure: { error: 'It requires Java 21.' } }]);
    expect(ready[0].lesson).toContain('export JAVA_HOME=/opt/jdk21 && ./gradlew');
  });

  it('sees a failure that a pipe hid', async () => {
    const history = new History()
      .background()
      .repeat(7, (talk) =>
        ordinary(talk)
          .run('python tools/report.py 2>&1 | tail -3', 'bash: python: command not found')
          .run('python3 tools/report.py 2>&1 | tail -3', 'done'),
      );
    const [first] = (await history.scan()).ready;
    expect(first).toMatchObject({ kind: 'pitfall', failure: { cure: { how: 'instead' } } });
    expect(first.lesson).toContain('`python3 tools/report.py` instead');
  });

  it('takes a test that fails until the code is mended for ordinary work', async () => {
    const history = new History().repeat(12, (talk) =>
      ordinary(talk)
        .fail('cargo test', 'error[E0308]: mismatched types\nerror: could not compile `shop`')
        .edit('src/lib.rs')
        .run('cargo test', 'test result: ok. 9 passed'),
    );
    const { ready, candidates } = await history.scan();
    expect(ready).toEqual([]);
    expect(candidates[0].whyNot).toMatch(/ordinary work/);
  });

  it('takes no lesson from an outage that passes', async () => {
    const history = new History().repeat(9, (talk) =>
      ordinary(talk).fail('git push', 'fatal: unable to access: Could not resolve host: example.com').run('git push'),
    );
    const { ready, candidates } = await history.scan();
    expect(ready).toEqual([]);
    expect(candidates[0].whyNot).toMatch(/outage/);
  });

  it('never gives skipping a check as the cure', async () => {
    const history = new History().repeat(9, (talk) =>
      ordinary(talk)
        .fail('git commit -m "fix"', 'husky - pre-commit script failed (code 1)')
        .run('git commit --no-verify -m "fix"'),
    );
    const { candidates } = await history.scan();
    expect(candidates.map(({ title }) => title)).toContain('The pre-commit hook refuses commits');
    expect(JSON.stringify(candidates)).not.toContain('--no-verify');
  });

  it('names a job after the skill that the agent keeps calling', async () => {
    const history = new History().repeat(7, (talk) =>
      ordinary(talk).tool('Skill', { skill: 'ship' }, '<tool_use_error>Unknown skill: ship</tool_use_error>', true),
    );
    const { jobs } = await history.scan();
    expect(jobs.map(({ candidates }) => candidates[0].wantedName)).toEqual(['ship']);
  });

  it('counts across projects what is particular to none', async () => {
    const script = (talk) =>
      ordinary(talk).fail('grep -P "a+" notes.txt', 'grep: invalid option -- P').run('grep -E "a+" notes.txt');
    const history = new History().repeat(3, script).repeat(3, script, '/home/dev/garden');
    expect((await history.scan()).ready).toMatchObject([{ kind: 'pitfall', project: null, conversations: 6 }]);
  });
});
