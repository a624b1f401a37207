import { messageOf } from '../../common/errors.js';
import { digest } from '../../common/text/hash.js';
import { isFileProblem } from '../../library/disk.js';
import { type LibrarySkill, readLibrary } from '../../library/library.js';
import { reviseSkill } from '../../library/revise.js';
import type { Context } from '../../store/context.js';
import { noteObserved, wasObserved } from '../../store/profile.js';
import { listProposals, setProposalState } from '../../store/proposals.js';
import { anonymised, type Bindings, bindingsFor, nameProblems } from './bindings.js';
import { learnIfPossible } from './learn/learn.js';
import { wholeText } from './sentences.js';

/** For the night: learns from edits and rejections, forgets what has faded, and takes private names out of the skills that have them. */
export async function updateProfile(context: Context): Promise<void> {
  learnIfPossible(context, { fade: true });
  const bindings = bindingsFor(context);
  if (bindings.names.length === 0) return;
  const { db, paths, reporter } = context;
  for (const { id, state, action } of listProposals(db, paths.library)) {
    const content = state === 'open' && 'content' in action && action.content;
    if (!content || nameProblems(wholeText(content), bindings).length === 0) continue;
    setProposalState(db, paths.library, id, 'withdrawn', 'it holds a private name');
  }
  for (const skill of readLibrary(context).skills) {
    try {
      if (skill.ours && skill.status !== 'archived') await takeNamesOut(context, skill, bindings);
    } catch (error) {
      if (!isFileProblem(error)) throw error;
      reporter.say(`${skill.name} still holds a private name: ${messageOf(error)}`);
    }
  }
}

async function takeNamesOut(context: Context, skill: LibrarySkill, bindings: Bindings): Promise<void> {
  const { db, paths, reporter } = context;
  const holds = (text: string): boolean => nameProblems(text, bindings).length > 0;
  // Once for each text, so that an undo is not undone the next night.
  const key = digest(
    JSON.stringify([paths.library, skill.name, wholeText(skill), bindings.names.map(({ text }) => text)]),
  );
  if (!holds(`${skill.name}\n${wholeText(skill)}`) || wasObserved(db, key)) return;
  const content = anonymised(skill, skill.project, bindings);
  const reason = 'A private name is taken out.';
  const outcome = holds(wholeText(skill)) && (await reviseSkill(context, skill.name, content, { reason }));
  if (outcome === 'revised') reporter.say(`Took a private name out of ${skill.name}.`);
  if (outcome === 'proposed') reporter.say(`${skill.name} holds a private name. harvest review offers to take it out.`);
  if (holds(skill.name)) reporter.say(`The name of ${skill.name} holds a private name. Only you can rename it.`);
  noteObserved(db, key);
}
