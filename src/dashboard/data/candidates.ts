import { cut, oneLine } from '../../common/text/cut.js';
import { countConversations } from '../../learn/mine/pattern.js';
import type { Candidate } from '../../learn/mine/types.js';
import type { Context } from '../../store/context.js';
import { type Situation, whySettled } from '../../write/plan.js';
import type { Dashboard, Evidence } from '../types.js';

const MAX_CANDIDATES = 60;
const MAX_LATEST = 5;
const MAX_QUOTE = 200;

/** Those that are ready or only need to recur, and that no skill carries; the nearest to a skill first. */
export function candidatesView(context: Context, ranked: Candidate[], situation: Situation): Dashboard['candidates'] {
  const { mining } = context.settings;
  const needed = { occurrences: mining.occurrences + 1, conversations: mining.conversations };
  const progressOf = ({ occurrences, conversations }: Candidate): number =>
    Math.min(1, occurrences.length / needed.occurrences, conversations / needed.conversations);
  const open = ranked
    .filter((candidate) => candidate.ready || (!candidate.objection && progressOf(candidate) < 1))
    .map((candidate) => ({ candidate, settled: whySettled(candidate, situation) }))
    .filter(({ settled }) => settled?.left !== 'covered' && settled?.left !== 'rejected')
    .sort(
      (a, b) =>
        Number(b.candidate.ready) - Number(a.candidate.ready) || progressOf(b.candidate) - progressOf(a.candidate),
    );
  const list = open.slice(0, MAX_CANDIDATES).map(({ candidate, settled }) => {
    const { project, steps, ready, foundBy } = candidate;
    const isSurveyed = foundBy === 'survey';
    return { ...evidenceOf(context, candidate), project, steps, ready, isSurveyed, held: settled?.reason };
  });
  return { needed, total: open.length, list };
}

export function evidenceOf({ asOf = Infinity }: Context, { id, kind, title, occurrences }: Candidate): Evidence {
  const seen = occurrences.filter(({ at }) => at <= asOf);
  const latest = seen
    .slice(-MAX_LATEST)
    .reverse()
    .map(({ at, conversation, quote }) => ({ at, conversation, quote: quote && cut(oneLine(quote), MAX_QUOTE) }));
  return { id, kind, title, occurrences: seen.length, conversations: countConversations(seen), latest };
}
