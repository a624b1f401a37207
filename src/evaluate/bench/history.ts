import { compareText, groupBy } from '../../common/collections.js';
import { type BenchRun, type CaseResult, listBenchRuns, NIGHTLY } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import { END_OF_TIME } from '../../store/conversations.js';
import { type Score, type Scores, scoreOf, scoresOf } from './scores.js';
import { folderKey } from './skills.js';

export interface RunScores extends Scores {
  overall: Score;
  /** The overall score in the run before. It moves with new and skipped cases too, which are no regressions. */
  before?: Score;
}

/** Runs that compare with each other. `model` is a model's name, `nightly`, or null for the lexical router. */
export interface BenchHistory extends Pick<BenchRun, 'model' | 'casesFolder'> {
  /** Oldest first. */
  runs: (RunScores & { at: number })[];
  /** In the latest run, as is `failing`. */
  skills: (RunScores & { skill: string })[];
  failing: CaseResult[];
}

const MAX_RUNS = 200;

/**
 * How the library has scored, the series of the latest run first. A night calls no model, so it cannot clear what a
 * run by hand found: that series stays first while it has failing cases.
 */
export function benchHistory(context: Context): BenchHistory[] {
  const runs = listBenchRuns(context.db, folderKey(context.paths.library), context.asOf ?? END_OF_TIME, MAX_RUNS);
  const series = [...groupBy(runs.toReversed(), ({ model, casesFolder }) => `${model} ${casesFolder}`).values()].map(
    (own) => seriesOf(own.toReversed()),
  );
  const byHand = series.find(({ model }) => model !== NIGHTLY);
  return byHand?.failing[0] ? [byHand, ...series.filter((one) => one !== byHand)] : series;
}

function seriesOf(runs: BenchRun[]): BenchHistory {
  const { model, casesFolder, cases: latest } = runs.at(-1) as BenchRun;
  const earlier = groupBy(runs.at(-2)?.cases ?? [], ({ skill }) => skill);
  return {
    model,
    casesFolder,
    runs: runs.map(({ at, cases }, index) => ({ at, ...scored(cases, runs[index - 1]?.cases) })),
    skills: [...groupBy(latest, ({ skill }) => skill)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([skill, cases]) => ({ skill, ...scored(cases, earlier.get(skill)) })),
    failing: latest.filter(({ status }) => status === 'fail'),
  };
}

function scored(cases: CaseResult[], earlier?: CaseResult[]): RunScores {
  return { overall: scoreOf(cases), before: earlier && scoreOf(earlier), ...scoresOf(cases) };
}
