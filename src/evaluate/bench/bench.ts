import { groupBy, unique } from '../../common/collections.js';
import { digest } from '../../common/text/hash.js';
import type { LibraryProblem } from '../../library/folder.js';
import { ModelFailure } from '../../model/failure.js';
import { createModel } from '../../model/model.js';
import type { Model } from '../../model/types.js';
import {
  type BenchSeries,
  type CaseResult,
  hasRunByHand,
  lastDecided,
  lastStatuses,
  NIGHTLY,
  saveBenchRun,
} from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import { END_OF_TIME } from '../../store/conversations.js';
import { getFact, setFact } from '../../store/facts.js';
import { listFailures } from '../../store/failures.js';
import type { Case } from '../cases/case.js';
import { ownCasesFolder, readCaseFolder } from '../cases/folder.js';
import { askedBefore, cachedAsk, runCases } from './run-cases.js';
import { type Scores, scoresOf } from './scores.js';
import { folderKey, skillsIn, skillsOfProject } from './skills.js';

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

export type Changes = Pick<Scores, 'regressions' | 'fixed'>;

const NO_CHANGE: Changes = { regressions: [], fixed: [] };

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

/**
 * Scores the library without a model call, and stores the run if any result has changed. The cases of failures are
 * decided by what the model has already answered, and all other route cases by the lexical router.
 */
export async function recordBenchResults(context: Context, modelName = context.settings.model.name): Promise<Changes> {
  const { db, paths, asOf = END_OF_TIME } = context;
  const series: BenchSeries = {
    skillsFolder: folderKey(paths.library),
    casesFolder: folderKey(ownCasesFolder(context)),
    model: NIGHTLY,
  };
  const { cases } = readCaseFolder(series.casesFolder);
  if (cases.length === 0) return NO_CHANGE;
  const { skills } = skillsIn(context, paths.library);
  const answered = await answeredCases(context, cases, modelName);
  const fact = `nightly-bench ${series.skillsFolder}`;
  const inputs = digest(
    JSON.stringify([skills.map(({ name, text, project }) => [name, text, project]), cases, [...answered]]),
  );
  if (getFact(db, fact) === inputs) return NO_CHANGE;

  const lexical = await runCases(context, cases, { skills, areOwnCases: true });
  const [previous, last] = [lastDecided(db, series, asOf), lastStatuses(db, series, asOf)];
  const results = lexical.cases.map((one) => ({ ...(answered.get(one.id) ?? one), previous: previous.get(one.id) }));
  const hasChanged = results.length !== last.size || results.some(({ id, status }) => last.get(id) !== status);
  if (hasChanged && results.some(({ status }) => status !== 'skipped')) {
    saveBenchRun(db, { ...series, at: context.now(), cases: results });
  }
  setFact(db, fact, inputs);
  const { regressions, fixed } = scoresOf(results);
  // Someone who has never run the benchmark is not told of its cases.
  return hasRunByHand(db, series.skillsFolder) ? { regressions, fixed } : NO_CHANGE;
}

async function answeredCases(context: Context, cases: Case[], modelName: string): Promise<Map<string, CaseResult>> {
  const ask = askedBefore(context, modelName);
  const answered = new Map<string, CaseResult>();
  for (const [project, failures] of groupBy(listFailures(context.db, context.paths.library), (one) => one.project)) {
    const ids = new Set(failures.flatMap((failure) => [failure.case, failure.twin]));
    const own = cases.filter(({ id }) => ids.has(id));
    const trial = { skills: skillsOfProject(context, project), ask, areOwnCases: true, withSkillOnly: true };
    for (const result of (await runCases(context, own, trial)).cases) {
      if (result.status !== 'skipped') answered.set(result.id, result);
    }
  }
  return answered;
}
