import { proposeFileEdit } from '../../curate/proposals/propose.js';
import { fingerprint, withContent } from '../../library/content.js';
import { readLibrary } from '../../library/library.js';
import { reviseSkill } from '../../library/revise.js';
import type { Context } from '../../store/context.js';
import type { Failure, PendingPatch } from '../../store/failures.js';
import { listProposals } from '../../store/proposals.js';
import type { Wait } from '../../store/skills.js';
import type { BenchSkill } from '../bench/skills.js';

export type Settled = Pick<Failure, 'state' | 'note' | 'proposal'>;

const DECLINED: Settled = { state: 'dropped', note: 'You have already rejected this very patch.' };

/** Applies a patch that has passed to a skill that is ours alone, and proposes it for any other. */
export async function deliverPatch(
  context: Context,
  skill: BenchSkill,
  patch: PendingPatch & { waits: Wait[] },
): Promise<Settled> {
  const { name, path } = skill;
  const { content, reason, waits } = patch;
  if (!readLibrary(context).skills.some((one) => one.path === path)) {
    const proposal = proposeFileEdit(context, {
      kind: 'patch',
      subject: `patch ${path} ${fingerprint(withContent(skill.text, content, null))}`,
      skills: [name],
      title: `Revise ${name}`,
      reason: [
        reason,
        'It was not written here, so it changes only on a yes.',
        ...waits.map(({ detail }) => detail),
      ].join(' '),
      path,
      edit: (text) => withContent(text, content, null),
    });
    return proposal ? proposed(proposal, reason) : DECLINED;
  }
  const outcome = await reviseSkill(context, name, content, { reason, waits, kind: 'patch' });
  if (outcome === 'revised') return { state: 'patched', note: reason };
  const proposal = listProposals(context.db, context.paths.library).find(
    ({ state, kind, skills }) => state === 'open' && kind === 'patch' && skills[0] === name,
  );
  return outcome === 'proposed' && proposal ? proposed(proposal.id, reason) : DECLINED;
}

function proposed(proposal: string, note: string): Settled {
  return { state: 'proposed', proposal, note };
}
