import { countConversations, type Lesson } from '../common/lesson.js';
import { code } from '../common/markdown.js';
import { counted, cut } from '../common/text/cut.js';
import { proposeFileEdit } from '../curate/proposals/propose.js';
import { instructionFiles } from '../learn/instructions.js';
import type { SkillLesson } from '../library/lesson-lines.js';
import type { Context } from '../store/context.js';
import { addProposal, listProposals, type NewProposal, setProposalState } from '../store/proposals.js';
import { groundsOf } from '../write/gates/grounds.js';
import { privacyProblems } from '../write/gates/privacy.js';
import { risksOf } from '../write/gates/risk.js';
import { amended, type CommandSwap } from './instructions/amend.js';
import { type OutcomeHistory, readHistory } from './outcomes/history.js';

const COMMITS_FOR_A_CHECK = 2;
const PROSE_FILE = /(?:\.(?:md|mdc|markdown|txt)|\/[^./]+)$/i;
const MAX_QUOTED = 70;

/** Proposes edits to wrong instructions, checks before a commit, and the removal of expired lessons. */
export function proposeFixes(context: Context): void {
  const { db, paths } = context;
  const history = readHistory(context);
  proposeInstructionEdits(context, history.lessons);
  const due = history.lessons.flatMap((lesson) => {
    const line = history.lines.get(lesson.id);
    return (line?.skill.ours && (removal(lesson, line) ?? commitCheck(line, history))) || [];
  });
  const ids = new Set(due.map((proposal) => addProposal(db, paths.library, proposal, context.now())));
  for (const { id, state, action } of listProposals(db, paths.library)) {
    if (state !== 'open' || action.do !== 'change-lesson' || ids.has(id)) continue;
    setProposalState(db, paths.library, id, 'withdrawn', 'the logs no longer call for it');
  }
}

function removal({ id, hold }: Lesson, { skill: { name }, text }: SkillLesson): NewProposal | undefined {
  if (hold?.kind !== 'expired') return undefined;
  return {
    kind: 'removal',
    subject: `remove ${id}`,
    skills: [name],
    title: `Remove "${cut(text, MAX_QUOTED)}" from ${name}`,
    reason: `${hold.reason} It is no longer told. On a no its line stays, and is told again if the failure returns.`,
    action: { do: 'change-lesson', skill: name, id, change: 'remove' },
  };
}

function commitCheck({ id, skill, trigger, stops }: SkillLesson, history: OutcomeHistory): NewProposal | undefined {
  const skipped = history.observationsOf(id, 'skipped').length;
  if (trigger.kind !== 'edit' || stops || skipped < COMMITS_FOR_A_CHECK) return undefined;
  const { command, file = '' } = trigger.needs ?? {};
  const needed = command ? code(command) : `a change to ${code(file)}`;
  return {
    kind: 'check',
    subject: `check ${id}`,
    skills: [skill.name],
    title: `Stop a commit of ${trigger.globs.map(code).join(' or ')} that lacks ${needed}`,
    reason: `The agent was told of it, and committed without it in ${counted(skipped, 'conversation')}. The check stops such a commit once in a conversation, and lets it through when it is run again.`,
    action: { do: 'change-lesson', skill: skill.name, id, change: 'stop' },
  };
}

/** Where a command keeps failing because an instruction file orders it, proposes a change to that line. */
function proposeInstructionEdits(context: Context, lessons: Lesson[]): void {
  const { db, paths } = context;
  const swaps = lessons.flatMap((lesson) => swapOf(context, lesson) ?? []);
  if (swaps.length === 0) return;
  const accepted = listProposals(db, paths.library).filter(({ state }) => state === 'accepted');
  // An import can be any file, such as a package.json.
  for (const file of instructionFiles(context).filter(({ path }) => PROSE_FILE.test(path))) {
    // A file outside the project may be right about the others that read it.
    const isShared = file.project === null || /^[~/]/.test(file.name);
    for (const { lesson, ...swap } of swaps) {
      const { project, evidence } = lesson;
      const subject = JSON.stringify([project, file.path, swap.failing]);
      if (file.project !== null && (project ?? file.project) !== file.project) continue;
      if (accepted.some((proposal) => proposal.subject === subject)) continue;
      const failed = `${swap.error ? `with "${swap.error}" ` : ''}in ${counted(countConversations(evidence), 'conversation')}`;
      proposeFileEdit(context, {
        kind: 'instructions',
        subject,
        skills: [],
        title: `Stop ${file.name} from ordering ${code(swap.failing)}`,
        reason: `${code(swap.failing)} follows a line of ${file.path}, and failed ${failed}. ${code(swap.working)} worked in its place.`,
        path: file.path,
        edit: (text) => amended(text, swap, isShared ? project : null),
      });
    }
  }
}

function swapOf({ paths, settings }: Context, lesson: Lesson): (CommandSwap & { lesson: Lesson }) | undefined {
  const { failing, cure, errors, hold, evidence } = lesson;
  if (hold || !failing || cure?.how !== 'instead') return undefined;
  if (countConversations(evidence) < settings.mining.conversations) return undefined;
  const working = cure.commands.join(' && ');
  const isSafe =
    privacyProblems(`${failing}\n${working}`, paths.home).length + risksOf(code(working), groundsOf([])).length === 0;
  return isSafe && working ? { failing, working, error: errors[0] ?? '', lesson } : undefined;
}
