import { describe, expect, it } from 'vitest';
import { scanLogs } from '../../src/learn/scan.js';
import { talks } from '../support/history.js';
import { sandbox } from '../support/sandbox.js';

async function ready(count, script, box = sandbox()) {
  const { candidates } = await scanLogs(await talks(box, count, script).context());
  return candidates.filter((candidate) => candidate.ready);
}

const locked = (talk) => talk.fail('make deploy', 'Fehler: Sperre des Schemas ist veraltet');

describe('with no model', () => {
  it('finds a cure that replaces a command, and proves the stop', async () => {
    expect(
      await ready(3, (talk) =>
        talk.fail('cd web && npm test | tail', 'npm error Missing script: "test"').run('npm run check'),
      ),
    ).toMatchObject([{ title: 'Run `npm run check`, not `npm test`', backtest: { stops: true, calls: 3, failed: 3 } }]);
  });

  it('finds a cure that comes first, in any language, and stops nothing', async () => {
    expect(
      await ready(3, (talk) => locked(talk).run('ls').run('./scripts/unlock.sh').run('make deploy')),
    ).toMatchObject([
      {
        cure: { how: 'first', commands: ['./scripts/unlock.sh'] },
        errors: ['Fehler: Sperre des Schemas ist veraltet'],
        backtest: { stops: false },
      },
    ]);
  });

  it.each([
    ['needed an edit', (talk) => locked(talk).edit('Makefile').run('make unlock').run('make deploy')],
    ['did not help', (talk) => locked(locked(talk).run('make unlock'))],
    ['was another each time', (talk, index) => locked(talk).run(`make step${'abc'[index]}`).run('make deploy')],
    ['had another argument each time', (talk, index) => locked(talk).run(`rm -r locks/${index}`).run('make deploy')],
    [
      'the person then spoke of',
      (talk) => locked(talk).run('./scripts/unlock.sh').run('make deploy').prompt('以后不要运行unlock脚本'),
    ],
  ])('teaches no cure that %s', async (_, script) => {
    expect(await ready(3, script)).toEqual([]);
  });

  it('finds an option that has never worked, and how it works in quotes', async () => {
    const found = await ready(3, (talk) =>
      talk
        .fail('sed --posix p a.txt', 'sed: unrecognized option --posix')
        .fail('rg -n x --glob=*.go', 'zsh: no matches found: --glob=*.go')
        .run('rg -n x --glob="*.go"'),
    );
    expect(found.map(({ title, backtest }) => [title, backtest.stops]).sort()).toEqual([
      ['Do not run `sed --posix`', true],
      ['Write `--glob="*.go"` in quotes', true],
    ]);
  });

  it('finds a request in the same words with its usual steps, but not one for plain git', async () => {
    const found = await ready(6, (talk, index) =>
      talk
        .prompt(`请同步库存数据 ${index}`)
        .run(`pnpm stock:pull --aisle ${index}`)
        .run('pnpm stock:merge')
        .prompt('commit it')
        .run('git commit -am x'),
    );
    expect(found).toMatchObject([
      { kind: 'request', commands: ['pnpm stock:pull --aisle <value>', 'pnpm stock:merge'] },
    ]);
  });

  it('finds files that change together, but not a file and its test', async () => {
    expect(await ready(5, (talk) => talk.edit('api/schema.json').edit('web/client.ts'))).toMatchObject([
      { backtest: { trigger: { kind: 'edit', globs: ['api/schema.json', 'web/client.ts'] } } },
    ]);
    expect(await ready(5, (talk) => talk.edit('cart.py').edit('tests/test_cart.py'))).toEqual([]);
  });

  it('keeps an id as the evidence grows, and gives another machine the same', async () => {
    const script = (talk) => locked(talk).run('make unlock').run('make deploy');
    const box = sandbox();
    const [{ id }] = await ready(3, script, box);
    expect(await ready(2, script, box)).toMatchObject([{ id, conversations: 5 }]);
    expect(await ready(4, script)).toMatchObject([{ id }]);
  });
});
