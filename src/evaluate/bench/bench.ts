import { unique } from '../../common/collections.js';
import type { LibraryProblem } from '../../library/folder.js';
import { ModelFailure } from '../../model/failure.js';
import { createModel } from '../../model/model.js';
import type { Model } from '../../model/types.js';
import { type BenchSeries, type CaseResult, lastDecided, saveBenchRun } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import { END_OF_TIME } from '../../store/conversations.js';
import { ownCasesFolder, readCaseFolder } from '../cases/folder.js';
import { cachedAsk, runCases } from './run-cases.js';
import { type Scores, scoresOf } from './scores.js';
import { folderKey, skillsIn } from './skills.js';

export interface BenchOptions {
  /** Default: the library. */
  skillsFolder?: string;
  /** Default: our own cases. */
  casesFolder?: string;
  model?: Model;
  /** Ask the model again, whatever is cached. */
  fresh?: boolean;
}

export interface BenchReport extends BenchSeries, Scores {
  cases: CaseResult[];
  /** An earlier run of the same series decided a case. */
  compared: boolean;
  /** Files that could not be read. */
  problems: LibraryProblem[];
  /** Why the model left cases undecided. */
  notices: string[];
  modelFailed: boolean;
}

/** Runs a folder of cases on a folder of skills, compares the results with the last, and stores them. */
export async function runBench(context: Context, options: BenchOptions): Promise<BenchReport> {
  const { model } = options;
  const series: BenchSeries = {
    skillsFolder: folderKey(options.skillsFolder ?? context.paths.library),
    casesFolder: folderKey(options.casesFolder ?? ownCasesFolder(context)),
    model: model?.name ?? null,
  };
  const skills = skillsIn(context, series.skillsFolder);
  const folder = readCaseFolder(series.casesFolder);
  const trial = await runCases(context, folder.cases, {
    skills: skills.skills,
    ask: model && cachedAsk(context, model, options.fresh),
    progress: context.reporter.progress,
    areOwnCases: series.casesFolder === folderKey(ownCasesFolder(context)),
  });
  const previous = lastDecided(context.db, series, context.asOf ?? END_OF_TIME);
  const cases = trial.cases.map((result) => ({ ...result, previous: previous.get(result.id) }));
  if (cases.some(({ status }) => status !== 'skipped'))
    saveBenchRun(context.db, { ...series, at: context.now(), cases });
  return {
    ...series,
    cases,
    ...scoresOf(cases),
    compared: previous.size > 0,
    problems: [...skills.problems, ...folder.problems],
    notices: unique(trial.interruptions.map(({ message }) => message)),
    modelFailed: trial.interruptions.some((error) => error instanceof ModelFailure),
  };
}

/** The model for a run that a person starts, with limits of its own. */
export function benchModel(context: Context): Model {
  return createModel(context, {
    byHand: true,
    limits: context.settings.prove.benchLimits,
    section: 'prove.benchLimits',
  });
}
