import type { Lesson } from '../../common/lesson.js';
import type { Context } from '../../store/context.js';
import type { Entry } from '../../store/profile.js';
import type { Candidate } from '../candidates.js';
import { entriesInForce } from './change.js';
import { describe, holdsIn, idOf, weightOf } from './entry.js';
import { isSubset, termSet } from './sentences.js';
import { subjectOf } from './stance.js';

export interface Influence {
  entry: Entry;
  effect: 'raises' | 'lowers' | 'holds back';
}

const KIND_OF_SKILL = /^(workflow|pitfall|correction|request)s?(?: skills)?$/i;
const TOPIC_OF_SKILL = /^skills? (?:about|for|on) (.+)$|^(.+) skills$/i;

/** Moves candidates up or down by the profile, and holds back those of a kind that the person does not want. */
export function steered(context: Context, candidates: Candidate[]): Candidate[] {
  const entries = entriesInForce(context);
  if (entries.length === 0) return candidates;
  return candidates.map((candidate) => {
    let { worth, ready, whyNot } = candidate;
    for (const { entry, effect } of influencesOn(candidate, entries)) {
      const factor = 1 + weightOf(context, entry);
      worth *= effect === 'raises' ? factor : 1 / factor;
      if (effect !== 'holds back' || candidate.place) continue;
      ready = false;
      whyNot =
        entry.source === 'hand'
          ? `Your profile has ${describe(entry)}; harvest profile forget ${idOf(entry)} lifts that.`
          : `You have turned down ${entry.text}; harvest draft ${candidate.id} writes it all the same.`;
    }
    return { ...candidate, worth, ready, whyNot };
  });
}

export function influencesOn(candidate: Lesson, entries: Entry[]): Influence[] {
  const terms = termSet([candidate.title, candidate.advice].join('\n'));
  return entries.flatMap((entry) => {
    const effect = holdsIn(entry, candidate.project) && effectOf(entry, candidate, terms);
    return effect ? [{ entry, effect }] : [];
  });
}

function effectOf(entry: Entry, candidate: Lesson, terms: Set<string>): Influence['effect'] | undefined {
  const { kind, project, foundBy } = candidate;
  const isAbout = isSubset(subjectOf(entry), terms);
  switch (entry.section) {
    case 'interests':
    case 'likes':
    case 'learning':
      return isAbout ? 'raises' : undefined;
    // What is particular to a project is news to an expert too.
    case 'expertise':
      return isAbout && project === null ? 'lowers' : undefined;
    case 'dislikes': {
      if (foundBy === 'nomination') return undefined;
      const topic = TOPIC_OF_SKILL.exec(entry.text)?.slice(1).find(Boolean) ?? '';
      const unwanted = KIND_OF_SKILL.exec(entry.text)?.[1]?.toLowerCase();
      if (unwanted ? unwanted === kind : isSubset(termSet(topic), termSet(candidate.title))) return 'holds back';
      // A correction or a pitfall that names the thing may be the very lesson that avoids it.
      return isAbout && (kind === 'workflow' || kind === 'request') ? 'lowers' : undefined;
    }
    default:
      return undefined;
  }
}
