import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSameJob, rankLookAlikes } from '../../src/common/similarity/look-alikes.js';
import { termsOf } from '../../src/common/similarity/terms.js';
import { browserTests, migrate, publish, release, typeErrors } from './skills.js';

const skill = (name, description, body = '') => ({ name, description, body });
const best = (skills) => {
  const [{ a, b }] = rankLookAlikes(skills);
  return [a.name, b.name];
};

describe('terms', () => {
  it('gives the forms of a word one stem, and drops filler', () => {
    expect(termsOf('The failing MIGRATIONS')).toEqual(termsOf('failed to migrate'));
  });

  it('splits text without spaces into pairs, and keeps the commands inside it', () => {
    expect(termsOf('用ｎｐｍ发布版本')).toEqual(['用', 'npm', '发布', '布版', '版本']);
    expect(termsOf('テストを実行する')).toEqual(['テス', 'スト', '実行']);
  });

  it('reads composed and decomposed accents alike', () => {
    expect(termsOf('déployer'.normalize('NFD'))).toEqual(termsOf('déployer'));
  });
});

describe('findSameJob', () => {
  it('finds the same procedure under another name, even in a library of one', () => {
    expect(findSameJob(publish, [release])?.skill).toBe(release);
    expect(findSameJob(publish, [migrate, browserTests, release, typeErrors])?.skill).toBe(release);
  });

  it('is not misled by a shared template and project', () => {
    const distinct = [release, migrate, browserTests, typeErrors];
    for (const draft of distinct) {
      const others = distinct.filter((other) => other !== draft);
      for (const library of [others, ...others.map((other) => [other]), []]) {
        expect(findSameJob(draft, library)).toBeUndefined();
      }
    }
  });

  it('finds a copy whose name and description were changed', () => {
    const copy = { ...release, name: 'ship-it', description: 'Get a new version of the package out on npm.' };
    expect(findSameJob(copy, [migrate, release])?.skill).toBe(release);
  });
});

describe('rankLookAlikes', () => {
  it.each([
    ['Chinese', '发布新版本到仓库并更新变更日志', '更新变更日志，然后发布新版本', '修改数据库表结构并生成迁移'],
    [
      'Japanese',
      '新しいバージョンをリリースして変更履歴を更新する',
      '変更履歴を更新し、バージョンをリリース',
      'データベースの移行を作成する',
    ],
    [
      'Korean',
      '새 버전을 배포하고 변경 기록을 갱신합니다',
      '변경 기록 갱신 후 버전 배포',
      '데이터베이스 마이그레이션을 만듭니다',
    ],
    [
      'Russian',
      'Выпустить новую версию и обновить журнал изменений',
      'Обновление журнала изменений и выпуск версии',
      'Создать миграцию базы',
    ],
  ])('pairs skills written in %s', (_, one, two, other) => {
    expect(best([skill('x', other), skill('y', one), skill('z', two)])).toEqual(['y', 'z']);
  });

  it('pairs a translation by its name', () => {
    const translated = skill('release-shop', '发布新版本', '运行 `pnpm changeset version`');
    expect(rankLookAlikes([migrate, release, translated])[0]).toMatchObject({ a: release, b: translated });
    expect(rankLookAlikes([release, translated])[0].score).toBeGreaterThan(0.5);
  });

  it('pairs names that differ only in punctuation', () => {
    expect(best([skill('lint', ''), skill('type-check', ''), skill('typecheck', '')])).toEqual([
      'type-check',
      'typecheck',
    ]);
  });

  it('gives every pair of a small library once, in order, with a score from 0 to 1', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem());
    const skills = fc.array(fc.record({ name: text, description: text, body: text }), { maxLength: 8 });
    fc.assert(
      fc.property(skills, (library) => {
        const scores = rankLookAlikes(library).map(({ score }) => score);
        expect(scores).toHaveLength(Math.abs((library.length * (library.length - 1)) / 2));
        expect(scores).toEqual(scores.toSorted((a, b) => b - a));
        expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
