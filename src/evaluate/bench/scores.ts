import type { CaseResult, CaseStatus } from '../../store/bench.js';

export interface Score {
  pass: number;
  fail: number;
  skipped: number;
  /** The share of decided cases that passed; null when none was decided. */
  rate: number | null;
}

export interface Scores {
  development: Score;
  validation: Score;
  /** Ids of cases that passed when last decided and fail now. */
  regressions: string[];
  fixed: string[];
}

export function scoresOf(results: CaseResult[]): Scores {
  const changed = (from: CaseStatus, to: CaseStatus): string[] =>
    results.filter(({ previous, status }) => previous === from && status === to).map(({ id }) => id);
  return {
    development: scoreOf(results.filter(({ split }) => split === 'development')),
    validation: scoreOf(results.filter(({ split }) => split === 'validation')),
    regressions: changed('pass', 'fail'),
    fixed: changed('fail', 'pass'),
  };
}

export function scoreOf(results: CaseResult[]): Score {
  const count = (wanted: CaseStatus): number => results.filter(({ status }) => status === wanted).length;
  const [pass, fail] = [count('pass'), count('fail')];
  return { pass, fail, skipped: count('skipped'), rate: pass + fail > 0 ? pass / (pass + fail) : null };
}
