import { realpathSync } from 'node:fs';
import { uniqueBy } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import { proposeFileEdit } from '../../curate/proposals/propose.js';
import { instructionFiles } from '../../learn/instructions.js';
import { code } from '../../learn/mine/pattern.js';
import type { Candidate } from '../../learn/mine/types.js';
import type { Context } from '../../store/context.js';
import { listProposals } from '../../store/proposals.js';
import { groundsOf } from '../../write/gates/grounds.js';
import { privacyProblems } from '../../write/gates/privacy.js';
import { risksOf } from '../../write/gates/risk.js';
import { amended, type Swap } from './amend.js';

/** Where a command keeps failing because CLAUDE.md or AGENTS.md orders it, proposes a change to that line. */
export function proposeInstructionEdits(context: Context, candidates: Candidate[]): void {
  const { db, paths } = context;
  const swaps = candidates.flatMap((candidate) => swapOf(context, candidate) ?? []);
  if (swaps.length === 0) return;
  const accepted = listProposals(db, paths.library).filter(({ state }) => state === 'accepted');
  // CLAUDE.md is often a link to AGENTS.md.
  for (const file of uniqueBy(instructionFiles(context), ({ path }) => realpathSync(path))) {
    for (const swap of swaps) {
      const { project, conversations, failure } = swap.candidate;
      const subject = JSON.stringify([project, file.path, swap.failing]);
      if (file.project !== null && (project ?? file.project) !== file.project) continue;
      if (accepted.some((proposal) => proposal.subject === subject)) continue;
      // A file for every project may be right about the others.
      const scope = file.project === null ? project : null;
      const worked = counted(failure?.cure?.conversations ?? 0, 'conversation');
      proposeFileEdit(context, {
        kind: 'instructions',
        subject,
        skills: [],
        title: `Stop ${file.name} from ordering ${code(swap.failing)}`,
        reason: `${code(swap.failing)} follows a line of ${file.path}, and failed with "${swap.error}" in ${counted(conversations, 'conversation')}. ${code(swap.working)} worked in its place in ${worked}.`,
        path: file.path,
        edit: (text) => amended(text, swap, scope),
      });
    }
  }
}

function swapOf({ paths }: Context, candidate: Candidate): (Swap & { candidate: Candidate }) | undefined {
  const { command: failing, error = '', cure } = candidate.failure ?? {};
  const working = cure?.commands.join(' && ');
  if (!candidate.ready || !failing || !working || cure?.how !== 'instead') return undefined;
  const isSafe =
    privacyProblems(`${failing}\n${working}`, paths.home).length + risksOf(code(working), groundsOf([])).length === 0;
  return isSafe ? { failing, working, error, candidate } : undefined;
}
