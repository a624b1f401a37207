import { sum } from '../../common/collections.js';
import { cut, oneLine } from '../../common/text/cut.js';
import type { Candidate, CandidateKind } from '../mine/types.js';
import type { Entry } from './backlog.js';
import { type Group, groupsOf, hostOf, placeOf } from './groups.js';
import { tellingTerms } from './marks.js';
import type { Placed } from './sighting.js';

/** A pattern that the model is reminded of, so that it files new sightings under it. */
export interface Known {
  /** Null when it holds in any. */
  project: string | null;
  kind: CandidateKind;
  name: string;
  seen: number;
  lastSeen: number;
  example?: string;
  /** Counting has dealt with it, so it needs no more sightings. */
  isSettled: boolean;
  /** One of the survey's own. */
  pattern?: string;
  /** One of counting's: where it was seen. */
  joins?: string[];
}

const NAME = 100;
const EXAMPLE = 70;
const MAX_JOINS = 12;
/** Counting's many two-off findings would crowd out the survey's first sightings. */
const MIN_COUNTED = 3;

export function knownPatterns(sightings: Placed[], candidates: Candidate[]): Known[] {
  const surveyed = groupsOf(sightings, candidates).filter((group) => !hostOf(group));
  const counted = candidates.filter(
    ({ foundBy, occurrences }) => foundBy === 'counting' && occurrences.length >= MIN_COUNTED,
  );
  return [...surveyed.map(fromSurvey), ...counted.map(fromCounting)];
}

/** Those of these episodes' projects, likeliest to be met in them first, however old. */
export function likeliestFirst(known: Known[], entries: Entry[]): Known[] {
  const projects = new Set<string | null>([null, ...entries.map(({ work }) => work.episode.project)]);
  const present = new Set(entries.flatMap(({ text }) => tellingTerms(text)));
  const chance = ({ name, example = '', seen, pattern }: Known): number => {
    const terms = tellingTerms(`${name} ${example}`);
    const echo = sum(terms.map((term) => Number(present.has(term)))) / (terms.length + 1);
    return 2 * echo + Math.min(seen, 6) / 6 + Number(pattern !== undefined) / 2;
  };
  return known
    .filter(({ project, kind, pattern }) => projects.has(project) || (pattern && kind === 'correction'))
    .map((each) => ({ each, chance: chance(each) }))
    .sort((a, b) => b.chance - a.chance || b.each.lastSeen - a.each.lastSeen)
    .map(({ each }) => each);
}

function fromSurvey({ project, sightings, latest }: Group): Known {
  const { pattern, kind, name, at, quote, failure, steps } = latest;
  const example = cut(quote ?? failure?.error ?? steps.map(({ text }) => text).join('; '), EXAMPLE);
  return { project, kind, name, seen: sightings.length, lastSeen: at, example, isSettled: false, pattern };
}

function fromCounting(candidate: Candidate): Known {
  const { project, kind, title, occurrences, ready, objection } = candidate;
  return {
    project,
    kind,
    name: cut(oneLine(title), NAME),
    seen: occurrences.length,
    lastSeen: occurrences.at(-1)?.at ?? 0,
    isSettled: ready || objection !== undefined,
    joins: occurrences.slice(-MAX_JOINS).map((occurrence) => placeOf(candidate, occurrence)),
  };
}
