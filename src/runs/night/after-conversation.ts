import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { recordOutcomes } from '../../evaluate/outcomes/record.js';
import { freshNominations, isNominated, noteTakenUp } from '../../learn/nominations.js';
import { rankCandidates } from '../../learn/scan.js';
import { installPlugin } from '../../library/plugin.js';
import type { Context } from '../../store/context.js';
import { withLock } from '../../store/lock.js';
import { writeSkills } from '../../write/write-skills.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { type Results, resultsOf } from './results.js';

/**
 * What cannot wait for the night: the hooks stop giving a command that no longer works, and nominated lessons go
 * through the gates. Gives nothing when none was nominated.
 */
export async function afterConversation(context: Context, options: WriterOptions = {}): Promise<Results | undefined> {
  recordOutcomes(context);
  // Which writes the briefing again, with any change of settings too.
  await installPlugin(context);
  const nominations = freshNominations(context);
  if (nominations.length === 0) return undefined;
  return withLock(context.paths.stateDir, 'run', async () => {
    noteTakenUp(context, nominations);
    const writer = chooseWriter(context, options);
    const { jobs } = await rankCandidates(context, { forModel: Boolean(writer.model) });
    const isFresh = ({ events }: { events: string[] }): boolean => events.some((id) => nominations.includes(id));
    const due = jobs.filter((job) => isNominated(job) && job.candidates[0]?.occurrences.some(isFresh));
    const writing = await writeSkills(context, due, writer.model);
    await rewriteProposals(context);
    return resultsOf(writing, writer);
  });
}
