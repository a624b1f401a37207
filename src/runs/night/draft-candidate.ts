import { HarvestError } from '../../common/errors.js';
import { applyTickedProposals, rewriteProposals } from '../../curate/proposals/inbox.js';
import { candidatesOf } from '../../learn/candidates.js';
import type { Context } from '../../store/context.js';
import { conversationSources } from '../../store/conversations.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { asOneRun } from './one-run.js';
import { type Left, leftAlone, type Results, resultsOf } from './results.js';
import { writeDue } from './write-due.js';

/** Writes one candidate, ready or not. The gates are the same; the night's allowance is untouched. */
export function draftCandidate(
  context: Context,
  id: string,
  options: WriterOptions = {},
): Promise<Results & { left: Left[] }> {
  return asOneRun(context, async () => {
    await applyTickedProposals(context);
    const found = candidatesOf(context, { anyLogs: true }).find((candidate) => candidate.id === id);
    if (!found) throw new HarvestError(`There is no candidate "${id}". harvest scan shows the ids.`);
    const writer = chooseWriter(context, options, true);
    // It may have been counted in logs that only an earlier run was given.
    const sources = conversationSources(context.db);
    const isElsewhere = !candidatesOf(context).some((candidate) => candidate.id === id);
    const logs = isElsewhere
      ? found.evidence.flatMap(({ conversation }) => sources.get(conversation)?.paths ?? [])
      : context.logs;
    const writing = await writeDue({ ...context, logs }, writer.model, {
      only: (candidate) => candidate.id === id,
      isAsked: true,
    });
    await rewriteProposals(context);
    const results = resultsOf(writing, writer);
    return { ...results, left: leftAlone(found.place ? [found] : [], results) };
  });
}
