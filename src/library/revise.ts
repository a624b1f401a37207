import { HarvestError } from '../common/errors.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { addProposal, listProposals, type SkillContent, setProposalState } from '../store/proposals.js';
import type { Wait } from '../store/skills.js';
import { revising } from './changes.js';
import { fingerprint, withContent } from './content.js';
import { withLibrary } from './journal.js';
import { type LibrarySkill, requireSkill } from './library.js';

export interface Revision {
  /** A sentence for the person: what has changed, or what this mends. */
  reason: string;
  waits?: Wait[];
  kind?: 'revision' | 'patch';
}

/** `declined`: the person has already said no to this very text. */
export type RevisionOutcome = 'revised' | 'proposed' | 'unchanged' | 'declined';

/** Rewrites a skill that is ours alone. Any other, and any revision that must wait, becomes a proposal. */
export function reviseSkill(
  context: Context,
  name: string,
  { description, body }: SkillContent,
  { reason, waits = [], kind = 'revision' }: Revision,
): Promise<RevisionOutcome> {
  const { db, paths } = context;
  const content = { description, body };
  return withLibrary(context, (commit, library) => {
    const skill = requireSkill(library, name);
    if (skill.problem) throw new HarvestError(`${skill.path}: ${skill.problem}. Mend it, so that it can be revised.`);
    if (withContent(skill.text, content, skill.project) === skill.text) return 'unchanged';
    const isDraft = skill.status === 'draft';
    const objections = [...objectionsTo(skill), ...(isDraft ? [] : waits.map(({ detail }) => detail))];
    if (objections.length === 0) {
      const record = isDraft && waits.length > 0 ? { waits } : {};
      commit({ ...revising(skill, content, record), summary: revisionSummary(name, reason) });
      return 'revised';
    }
    for (const older of listProposals(db, paths.library)) {
      if (older.state !== 'open' || older.kind !== kind || older.skills[0] !== name) continue;
      setProposalState(db, paths.library, older.id, 'withdrawn', `a newer ${kind} took its place`);
    }
    const proposal = {
      kind,
      subject: `revise ${name} ${digest(description + body)}`,
      skills: [name],
      title: `Revise ${name}`,
      reason: [reason, ...objections].join(' '),
      action: { do: 'revise', skill: name, content } as const,
      basis: { [name]: fingerprint(skill.text) },
    };
    return addProposal(db, paths.library, proposal, context.now()) ? 'proposed' : 'declined';
  });
}

/** How the journal names it. */
export function revisionSummary(name: string, reason: string): string {
  return `Revised ${name}: ${reason.replace(/\.$/, '')}`;
}

function objectionsTo(skill: LibrarySkill): string[] {
  if (!skill.ours || !skill.record?.written) return ['It was not written here, so it changes only on a yes.'];
  if (skill.pinned) return ['It is pinned, so it changes only on a yes.'];
  return skill.edited ? ['You have edited it, so it changes only on a yes.'] : [];
}
