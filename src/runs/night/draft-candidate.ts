import { HarvestError } from '../../common/errors.js';
import { applyTickedProposals, rewriteProposals } from '../../curate/proposals/inbox.js';
import { jobFor, storedCandidate } from '../../learn/scan.js';
import type { Context } from '../../store/context.js';
import { writeSkills } from '../../write/write-skills.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { asOneRun } from './one-run.js';
import { type Results, resultsOf } from './results.js';

/** Writes the job of one candidate, ready or not. The gates are the same; the night's allowance is untouched. */
export function draftCandidate(context: Context, id: string, options: WriterOptions = {}): Promise<Results> {
  return asOneRun(context, async () => {
    await applyTickedProposals(context);
    const found = await storedCandidate(context, id);
    if (!found) throw new HarvestError(`There is no candidate "${id}". harvest scan shows the ids.`);
    const job = await jobFor(context, found);
    const candidates = job.candidates.map((one) => (one.id === found.id ? { ...one, ready: true } : one));
    const writer = chooseWriter(context, options, true);
    const writing = await writeSkills(context, [{ ...job, candidates }], writer.model, true);
    await rewriteProposals(context);
    return resultsOf(writing, writer);
  });
}
