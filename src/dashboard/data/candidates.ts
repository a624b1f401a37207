import { countConversations, type Lesson } from '../../common/lesson.js';
import { cut, oneLine } from '../../common/text/cut.js';
import type { Candidate } from '../../learn/candidates.js';
import type { Context } from '../../store/context.js';
import type { CandidateView, Dashboard, EvidenceView } from '../types.js';

const MAX_CANDIDATES = 60;
const MAX_LATEST = 5;
const MAX_QUOTE = 200;

/** Those that no skill or proposal has, and that nothing speaks against; the nearest to being written first. */
export function candidatesView({ settings: { mining } }: Context, ranked: Candidate[]): Dashboard['candidates'] {
  const needed = { occurrences: mining.occurrences + 1, conversations: mining.conversations };
  const open = ranked
    .filter(({ place, hold }) => !place && (!hold || hold.kind === 'unconfirmed'))
    .map((candidate): CandidateView => {
      const { kind, project, commands: steps, ready, foundBy, evidence, conversations, whyNot } = candidate;
      const sightingsShort = kind === 'request' ? needed.occurrences - evidence.length : 0;
      const toGo = ready ? 0 : Math.max(0, sightingsShort, needed.conversations - conversations);
      const held = toGo === 0 ? whyNot : undefined;
      return { ...evidenceOf(candidate), project, steps, ready, isSurveyed: foundBy === 'survey', toGo, held };
    })
    .sort((a, b) => Number(b.ready) - Number(a.ready) || Number(!b.held) - Number(!a.held) || a.toGo - b.toGo);
  const ready = open.filter((candidate) => candidate.ready).length;
  return { needed, total: open.length, ready, list: open.slice(0, MAX_CANDIDATES) };
}

export function evidenceOf({ id, kind, title, evidence: seen }: Lesson): EvidenceView {
  const latest = seen
    .slice(-MAX_LATEST)
    .reverse()
    .map(({ at, conversation, quote }) => ({ at, conversation, quote: quote && cut(oneLine(quote), MAX_QUOTE) }));
  return { id, kind, title, occurrences: seen.length, conversations: countConversations(seen), latest };
}
