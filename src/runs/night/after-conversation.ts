import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { recordOutcomes } from '../../evaluate/outcomes/record.js';
import { freshNominations, noteTakenUp } from '../../learn/nominations.js';
import { countChanged } from '../../learn/scan.js';
import { surveyLogs } from '../../learn/survey/survey.js';
import { installPlugin } from '../../library/plugin.js';
import type { Context } from '../../store/context.js';
import { withLock } from '../../store/lock.js';
import { withdrawAgentsLessons } from '../remember.js';
import { chooseWriter, type WriterOptions } from './choose-writer.js';
import { type Results, resultsOf } from './results.js';
import { writeDue } from './write-due.js';

/**
 * What cannot wait for the night: the hooks stop giving a command that no longer works, and nominated lessons go
 * through the gates. Gives nothing when none was nominated.
 */
export async function afterConversation(context: Context, options: WriterOptions = {}): Promise<Results | undefined> {
  await withdrawAgentsLessons(context);
  recordOutcomes(context);
  // Which writes the briefing again, with any change of settings too.
  await installPlugin(context);
  const nominations = freshNominations(context);
  if (nominations.length === 0) return undefined;
  return withLock(context.paths.stateDir, 'run', async () => {
    noteTakenUp(context, nominations);
    const writer = chooseWriter(context, options);
    countChanged(context);
    const { failure } = writer.model ? await surveyLogs(context, writer.model, 'nominations') : {};
    const writing = await writeDue(context, writer.model, { only: ({ foundBy }) => foundBy === 'nomination', failure });
    await rewriteProposals(context);
    return resultsOf(writing, writer);
  });
}
