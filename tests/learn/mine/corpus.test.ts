import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { corpus, hasCorpus, sandbox } from '../../support/sandbox.js';

it.skipIf(!hasCorpus).each(['chkit', 'context-evaluator', 'cc-backend', 'cee'])(
  'finds what is labelled in %s, and no noise',
  async (set) => {
    const { score } = await import(pathToFileURL(join(corpus, '../score-candidates.mjs')).href);
    const { candidates } = await sandbox().json(['scan', '--logs', join(corpus, 'logs', set)]);
    const labels = JSON.parse(readFileSync(join(corpus, 'labels', `${set}.json`), 'utf8'));
    const { ready, right, due, found, verdicts } = score(candidates, labels);
    expect(right / ready).toBeGreaterThanOrEqual(0.85);
    expect(found / due).toBeGreaterThanOrEqual(0.85);
    expect(verdicts.filter(({ verdict }) => verdict === 'noise')).toEqual([]);
  },
);
