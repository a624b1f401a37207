import { applyTickedProposals, rewriteProposals } from '../../curate/proposals/inbox.js';
import { type Changes, recordBenchResults } from '../../evaluate/bench/nightly.js';
import { proposeFixes } from '../../evaluate/fixes.js';
import { recordOutcomes } from '../../evaluate/outcomes/record.js';
import { type Patching, patchFailingSkills } from '../../evaluate/patch/failing-skills.js';
import type { Job } from '../../learn/mine/types.js';
import { tendProfile } from '../../learn/profile/tend.js';
import { scanLogs } from '../../learn/scan.js';
import type { Survey } from '../../learn/survey/survey.js';
import type { ReadSummary } from '../../logs/ingest.js';
import type { Context } from '../../store/context.js';
import { writeSkills } from '../../write/write-skills.js';
import { pruneOldEpisodes } from '../forget/prune.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { asOneRun } from './one-run.js';
import { type Results, resultsOf } from './results.js';
import { graver, surveyAndWrite } from './survey-and-write.js';

export interface NightOptions extends WriterOptions {
  /** Picks the jobs that may be written; by default, all that are due. */
  only?: (job: Job) => boolean;
}

export interface Night extends Results {
  read: ReadSummary;
  /** In all, new or not. */
  counted: { conversations: number; candidates: number; ready: number };
  survey?: Survey;
  mending: Omit<Patching, 'failure'>;
  bench: Changes;
}

/** The nightly run. A failed model call is in the result's `error`; any other failure is thrown. */
export function runNight(context: Context, options: NightOptions = {}): Promise<Night> {
  return asOneRun(context, async () => {
    await applyTickedProposals(context);
    const writer = chooseWriter(context, options);
    const { read, conversations, candidates, jobs } = await scanLogs(context, { forModel: Boolean(writer.model) });
    await tendProfile(context);
    recordOutcomes(context);
    proposeFixes(context);
    const writing = await writeSkills(context, jobs.filter(options.only ?? Boolean), writer.model);
    const { failure, ...mending } = await patchFailingSkills(context, writer.model, writing);
    writing.failure = graver(writing.failure, failure);
    const surveyed = await surveyAndWrite(context, { candidates, writing }, writer.model, options.only);
    const bench = await recordBenchResults(context, writer.model?.name);
    await rewriteProposals(context);
    pruneOldEpisodes(context);
    const ready = surveyed.candidates.filter((candidate) => candidate.ready).length;
    const counted = { conversations, candidates: surveyed.candidates.length, ready };
    return { read, counted, ...resultsOf(surveyed.writing, writer), survey: surveyed.survey, mending, bench };
  });
}
