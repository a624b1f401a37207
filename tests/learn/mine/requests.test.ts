import { describe, expect, it } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { History, ordinary } from './history.js';

describe('requests and corrections', () => {
  it('counts one request together across wordings and languages', async () => {
    const wordings = ['deploy to staging', 'put this on staging', '部署到預發布環境', 'ステージングにデプロイして'];
    const history = new History()
      .background(30)
      .repeat(8, (talk, index) => talk.prompt(wordings[index % 4]).run('./scripts/deploy.sh staging'));
    const { ready } = await history.scan();
    expect(ready).toMatchObject([{ kind: 'request', conversations: 8 }]);
    expect(ready[0].phrases).toEqual(expect.arrayContaining([wordings[0], wordings[2], wordings[3]]));
  });

  it('finds a correction however it is put', async () => {
    const wordings = ['you forgot the changelog', 'also update the changlog', "didn't I say to update the changelog?"];
    const history = new History().background().repeat(7, (talk, index) =>
      ordinary(talk)
        .reply('Done.')
        .prompt(wordings[index === 1 ? 1 : (index % 2) * 2])
        .edit('CHANGELOG.md'),
    );
    expect((await history.scan()).ready).toMatchObject([
      { kind: 'correction', conversations: 7, files: ['CHANGELOG.md'] },
    ]);
  });

  it('finds a correction by its subject when no two wordings agree', async () => {
    const wordings = [
      'no floats for money',
      'why is that a float?',
      'a float again',
      'never store floats',
      'use cents, not floats',
      'that float will round',
    ];
    const history = new History()
      .background()
      .repeat(6, (talk, index) => ordinary(talk).reply('Done.').prompt(wordings[index]).edit(`src/${talk.id}.py`));
    expect((await history.scan()).ready).toMatchObject([{ kind: 'correction', conversations: 6 }]);
  });

  it('finds a standing request at the tail of other prompts', async () => {
    const subjects = ['登入很慢', '圖片破了', '訂單重複', '搜尋沒結果', '通知沒送出', '匯出亂碼'];
    const history = new History()
      .background()
      .repeat(6, (talk, index) => talk.prompt(`${subjects[index]}。先跟我討論方案再動手`));
    expect((await history.scan()).ready.map(({ title }) => title)).toEqual(['"先跟我討論方案再動手"']);
  });

  it('takes nothing from injected text, stock phrases or plain git requests', async () => {
    const history = new History().repeat(10, (talk) =>
      ordinary(talk)
        .prompt('<system-reminder>Always rename the branch first.</system-reminder>')
        .prompt('can you double check')
        .run('git diff')
        .prompt('fix the issue')
        .edit(`src/${talk.id}.py`)
        .prompt('commit and push')
        .run('git commit -am "fix" && git push'),
    );
    expect((await history.scan()).ready).toEqual([]);
  });
});

describe('jobs', () => {
  it('makes a step that is asked for before a pull request part of that job', async () => {
    const openPr = (talk) => talk.prompt('open a PR').run('gh pr create --base develop --fill');
    const history = new History()
      .background(20)
      .repeat(7, (talk) => openPr(ordinary(talk).prompt('run the preflight').run('just preflight')))
      .repeat(5, (talk) => openPr(ordinary(talk)));
    const { jobs } = await history.scan();
    expect(jobs.map(({ candidates }) => candidates.map(({ phrases }) => phrases[0]))).toEqual([
      ['open a PR', 'run the preflight'],
    ]);
  });
});

describe('candidates', () => {
  const reindex = (talk) => ordinary(talk).run('./scripts/reindex.sh');

  it('keep their id as they grow', async () => {
    const box = sandbox();
    const history = new History().background().repeat(4, reindex);
    const [before] = (await history.scan(box)).candidates;
    const [after] = (await history.repeat(3, reindex).scan(box)).candidates;
    expect([before.ready, after.ready, after.id]).toEqual([false, true, before.id]);
  });

  it('know nothing of what came after --as-of', async () => {
    const history = new History().repeat(8, reindex);
    const { candidates } = await history.scan(sandbox(), { asOf: Date.parse('2026-03-05T00:00:00Z') });
    expect(candidates).toMatchObject([{ conversations: 3, ready: false }]);
  });

  it('lose rank with age, and never readiness', async () => {
    const history = new History()
      .repeat(7, reindex)
      .background(150)
      .repeat(7, (talk) => ordinary(talk).run('./scripts/purge.sh'));
    const commands = (await history.scan()).ready.flatMap((candidate) => candidate.commands);
    expect(commands).toEqual(['./scripts/purge.sh', './scripts/reindex.sh']);
  });
});
