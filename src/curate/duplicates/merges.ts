import { compareText } from '../../common/collections.js';
import { digest } from '../../common/text/hash.js';
import { anonymised, bindingsFor } from '../../learn/profile/bindings.js';
import { refusedProjects } from '../../logs/projects/choice.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { getMergeVerdict, putMergeVerdict } from '../../store/duplicates.js';
import { judgePair, type MergeCandidate, type MergeVerdict } from './judge.js';
import { findPairs, type Pair } from './pairs.js';

export interface Merge<Skill> {
  keep: Skill;
  drop: Skill;
  score: number;
  reason: string;
  /** What `keep` becomes. Absent when no model wrote it; `keep` then stays as it is. */
  merged?: MergeVerdict['merged'];
}

/**
 * The merges worth proposing, best first, with each skill in one at most. `isSettled` names the pairs that the person
 * has rejected or has yet to decide. A pair that the model could not be asked about waits for a later run.
 */
export async function findMerges<Skill extends MergeCandidate>(
  context: Context,
  skills: Skill[],
  model: Model | undefined,
  isSettled: (a: string, b: string) => boolean,
): Promise<Merge<Skill>[]> {
  const { shortlist } = context.settings.duplicates;
  const refused = refusedProjects(context);
  const { pairs } = await findPairs(
    context,
    skills.filter(({ project }) => !refused.has(project ?? '')),
  );
  const verdictOn = verdicts(context, model, pairs);
  const merges: Merge<Skill>[] = [];
  for (const { a, b, score, duplicate } of pairs) {
    if (!duplicate && score < shortlist) break;
    if ((a.project ?? null) !== (b.project ?? null) || isSettled(a.name, b.name)) continue;
    if (merges.some(({ keep, drop }) => [keep, drop].some((taken) => taken === a || taken === b))) continue;
    const [keep, drop] = [a, b].sort(worthKeepingFirst) as [Skill, Skill];
    const verdict = await verdictOn(keep, drop);
    if (verdict?.merged) merges.push({ keep, drop, score, ...verdict });
    else if (!verdict && !model && duplicate) {
      merges.push({
        keep,
        drop,
        score,
        reason: `They look alike (score ${score.toFixed(2)}); no model has compared them.`,
      });
    }
  }
  return merges;
}

function worthKeepingFirst(a: MergeCandidate, b: MergeCandidate): number {
  return b.uses - a.uses || b.body.length - a.body.length || compareText(a.name, b.name);
}

/** Remembered by what the two skills say, so that only a changed pair is asked about again. */
function verdicts(
  context: Context,
  model: Model | undefined,
  pairs: Pair<MergeCandidate>[],
): (keep: MergeCandidate, drop: MergeCandidate) => Promise<MergeVerdict | undefined> {
  const { library } = context.paths;
  const said = new Set<string>();
  return async (keep, drop) => {
    const contents = [keep, drop].map(({ name, description, body }) =>
      JSON.stringify([name, description, body.trim()]),
    );
    const key = digest(contents.sort().join('\n'), 32);
    const remembered = getMergeVerdict<MergeVerdict>(context.db, library, key);
    // A name may have become private since.
    const merged = remembered?.merged && anonymised(remembered.merged, keep.project ?? null, bindingsFor(context));
    if (remembered || !model) return remembered && { ...remembered, merged };
    // In a family of three, the merge of two is rightly like the third.
    const lookAlikes = pairs
      .filter(({ a, b }) => [a, b].some((skill) => skill === keep || skill === drop))
      .flatMap(({ a, b }) => [a.name, b.name]);
    try {
      const verdict = await judgePair(context, model, { keep, drop, lookAlikes });
      putMergeVerdict(context.db, library, key, verdict);
      return verdict;
    } catch (error) {
      if (!(error instanceof BudgetSpent || error instanceof ModelFailure)) throw error;
      if (!said.has(error.message)) context.reporter.say(`Some look-alike skills were not compared: ${error.message}`);
      said.add(error.message);
      return undefined;
    }
  };
}
