import type { SkillText } from '../../common/similarity/fingerprint.js';
import { type LookAlike, rankLookAlikes } from '../../common/similarity/look-alikes.js';
import type { Context } from '../../store/context.js';

export interface Pair<Skill> extends LookAlike<Skill> {
  /** By the score alone. */
  duplicate: boolean;
}

const AT_LEAST = 100;

/** Best first: every pair on the shortlist, and the first 100 in any case. */
export async function findPairs<Skill extends SkillText>(
  context: Context,
  skills: Skill[],
): Promise<{ pairs: Pair<Skill>[]; method: 'words' | 'embeddings' }> {
  const { threshold, shortlist, embeddings } = context.settings.duplicates;
  const meanings = embeddings && (await (await import('./embeddings.js')).meaningsOf(context, skills));
  const pairs = rankLookAlikes(skills, meanings)
    .filter(({ score }, rank) => rank < AT_LEAST || score >= Math.min(shortlist, threshold))
    .map((pair) => ({ ...pair, duplicate: pair.score >= threshold }));
  return { pairs, method: meanings ? 'embeddings' : 'words' };
}
