import { fingerprint } from '../../library/content.js';
import { isCurated } from '../../library/library.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { addProposal, listProposals, type NewProposal } from '../../store/proposals.js';
import { findMerges } from '../duplicates/merges.js';
import type { Stock } from '../stock.js';
import { whyOvertaken } from './pending.js';

/** A pair that the person has once decided on is never proposed again, and a skill waits in one merge at a time. */
export async function proposeMerges(context: Context, stock: Stock, model: Model | undefined): Promise<void> {
  const { db, paths } = context;
  const earlier = listProposals(db, paths.library).filter(({ action }) => action.do === 'merge');
  const decided = new Set(
    earlier.flatMap(({ state, subject }) => (state === 'accepted' || state === 'rejected' ? subject : [])),
  );
  const waiting = new Set(
    earlier.flatMap((one) => (one.state === 'open' && !whyOvertaken(one, stock) ? one.skills : [])),
  );
  const skills = stock.skills
    // A project's skill of small lessons is no job, so it has no duplicate.
    .filter((skill) => isCurated(skill) && skill.kind !== 'lessons')
    .map((skill) => ({ ...skill, uses: stock.usesOf(skill).length }));
  const isSettled = (a: string, b: string): boolean => waiting.has(a) || waiting.has(b) || decided.has(subjectOf(a, b));

  for (const { keep, drop, score, reason, merged } of await findMerges(context, skills, model, isSettled)) {
    const effect = merged
      ? `Accepting rewrites ${keep.name} as shown, and archives ${drop.name}.`
      : `There is no merged text: accepting archives ${drop.name}, and ${keep.name} gains only its lessons.`;
    const proposal: NewProposal = {
      kind: 'merge',
      subject: subjectOf(keep.name, drop.name),
      skills: [keep.name, drop.name],
      title: `Merge ${drop.name} into ${keep.name}`,
      reason: `${reason} ${effect}`,
      action: { do: 'merge', keep: keep.name, drop: drop.name, content: merged },
      score,
      basis: { [keep.name]: fingerprint(keep.text), [drop.name]: fingerprint(drop.text) },
    };
    addProposal(db, paths.library, proposal, context.now());
  }
}

function subjectOf(a: string, b: string): string {
  return ['merge', ...[a, b].sort()].join(' ');
}
