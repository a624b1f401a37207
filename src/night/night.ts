import type { Context } from '../context.js';
import { applyTickedProposals, rewriteProposals } from '../curate/proposals/inbox.js';
import type { ReadSummary } from '../logs/ingest.js';
import type { Job } from '../mine/types.js';
import { scanLogs } from '../scan/scan.js';
import { writeSkills } from '../write/write-skills.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { asOneRun } from './one-run.js';
import { type Results, resultsOf } from './results.js';

export interface NightOptions extends WriterOptions {
  /** Picks the jobs that may be written; by default, all that are due. */
  only?: (job: Job) => boolean;
}

export interface Night extends Results {
  read: ReadSummary;
  /** In all, new or not. */
  counted: { conversations: number; candidates: number; ready: number };
}

/** The nightly run. A failed model call is in the result's `error`; any other failure is thrown. */
export function runNight(context: Context, options: NightOptions = {}): Promise<Night> {
  return asOneRun(context, async () => {
    await applyTickedProposals(context);
    const writer = chooseWriter(context, options);
    const { read, conversations, candidates, jobs } = await scanLogs(context, { forModel: Boolean(writer.model) });
    const writing = await writeSkills(context, jobs.filter(options.only ?? Boolean), writer.model);
    await rewriteProposals(context);
    const ready = candidates.filter((candidate) => candidate.ready).length;
    return { read, counted: { conversations, candidates: candidates.length, ready }, ...resultsOf(writing, writer) };
  });
}
