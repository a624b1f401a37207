import { applyTickedProposals, rewriteProposals } from '../../curate/proposals/inbox.js';
import { type Changes, recordBenchResults } from '../../evaluate/bench/bench.js';
import { proposeFixes } from '../../evaluate/fixes.js';
import { recordOutcomes } from '../../evaluate/outcomes/record.js';
import { type Patching, patchFailingSkills } from '../../evaluate/patch/failing-skills.js';
import { triggerMistakes } from '../../hooks/told.js';
import { candidatesOf } from '../../learn/candidates.js';
import { updateProfile } from '../../learn/profile/update.js';
import { countChanged } from '../../learn/scan.js';
import { type Survey, surveyLogs } from '../../learn/survey/survey.js';
import { readLibrary } from '../../library/library.js';
import { reportSecrets } from '../../library/secrets.js';
import { type ReadSummary, readLogs } from '../../logs/ingest.js';
import type { Context } from '../../store/context.js';
import { pruneOldEpisodes } from '../forget/prune.js';
import { withdrawAgentsLessons } from '../remember.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { asOneRun } from './one-run.js';
import { type Left, leftAlone, type Results, resultsOf } from './results.js';
import { worseFailure, writeDue } from './write-due.js';

export interface Night extends Results {
  read: ReadSummary;
  /** In all, new or not. */
  counted: { conversations: number; candidates: number; ready: number };
  left: Left[];
  survey?: Survey;
  mending: Omit<Patching, 'failure'>;
  bench: Changes;
}

/** The nightly run. A failed model call is in the result's `error`; any other failure is thrown. */
export function runNight(context: Context, options: WriterOptions = {}): Promise<Night> {
  return asOneRun(context, async () => {
    await applyTickedProposals(context);
    await updateProfile(context);
    const writer = chooseWriter(context, options);
    const { model } = writer;

    const read = await readLogs(context);
    await withdrawAgentsLessons(context);
    const conversations = countChanged(context);
    const { survey, failure } = model ? await surveyLogs(context, model) : {};
    recordOutcomes(context);
    const writing = await writeDue(context, model, { failure });

    proposeFixes(context);
    const { failure: patchFailure, ...patching } = await patchFailingSkills(context, model, writing);
    const bench = await recordBenchResults(context, model?.name);
    await rewriteProposals(context);
    pruneOldEpisodes(context);
    reportSecrets(context);
    for (const mistake of triggerMistakes(readLibrary(context))) context.reporter.say(mistake);

    const results = resultsOf({ ...writing, failure: worseFailure(writing.failure, patchFailure) }, writer);
    const candidates = candidatesOf(context);
    const counted = {
      conversations,
      candidates: candidates.length,
      ready: candidates.filter(({ ready }) => ready).length,
    };
    return { read, counted, ...results, left: leftAlone(candidates, results), survey, mending: patching, bench };
  });
}
