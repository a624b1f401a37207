import { compareText, groupBy } from '../../common/collections.js';
import { type CaseResult, listBenchRuns } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import { END_OF_TIME } from '../../store/conversations.js';
import { type Score, type Scores, scoreOf, scoresOf } from './scores.js';
import { folderKey } from './skills.js';

export interface BenchHistory {
  /** Oldest first. Scores compare only under one `model`: a model's name, `nightly`, or null for the lexical router. */
  runs: ({ at: number; model: string | null; casesFolder: string } & Scores)[];
  /** In the latest run, as is `failing`. */
  skills: ({ skill: string; overall: Score } & Scores)[];
  failing: CaseResult[];
}

const MAX_RUNS = 200;

/** How the library has scored. */
export function benchHistory(context: Context): BenchHistory {
  const runs = listBenchRuns(context.db, folderKey(context.paths.library), context.asOf ?? END_OF_TIME, MAX_RUNS);
  const latest = runs.at(-1)?.cases ?? [];
  return {
    runs: runs.map(({ at, model, casesFolder, cases }) => ({ at, model, casesFolder, ...scoresOf(cases) })),
    skills: [...groupBy(latest, ({ skill }) => skill)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([skill, cases]) => ({ skill, overall: scoreOf(cases), ...scoresOf(cases) })),
    failing: latest.filter(({ status }) => status === 'fail'),
  };
}
