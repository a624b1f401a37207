import { addTo, groupBy, tally, unique } from '../../common/collections.js';
import type { Occurrence, Pattern } from '../mine/types.js';
import { marksOf, marksOfPattern } from './marks.js';
import type { Placed } from './sighting.js';

/** The sightings of one pattern in one project. */
export interface Group {
  /** Null for a correction that was typed in several. */
  project: string | null;
  sightings: Placed[];
  /** The model's latest word on it. */
  latest: Placed;
  /** What counting has found of the same thing, largest overlap first. */
  twins: Pattern[];
}

export function groupsOf(sightings: Placed[], counted: Pattern[]): Group[] {
  if (sightings.length === 0) return [];
  const byPlace = new Map<string, Pattern[]>();
  for (const pattern of counted.filter(({ foundBy }) => foundBy === 'counting')) {
    for (const occurrence of pattern.occurrences) addTo(byPlace, placeOf(pattern, occurrence), pattern);
  }
  return [...groupBy(sightings, ({ pattern }) => pattern).values()].flatMap((all) => {
    const byProject = groupBy<Placed, string | null>(all, ({ project }) => project);
    const isPortable = byProject.size > 1 && all[0]?.kind === 'correction';
    return [...(isPortable ? new Map([[null, all]]) : byProject)].map(([project, own]) => ({
      project,
      sightings: own,
      latest: own.at(-1) as Placed,
      twins: twinsOf(own, byPlace).filter(
        (twin) => twin.project === null || (project ?? twin.project) === twin.project,
      ),
    }));
  });
}

/** Pitfalls share episodes with everything, so they are known by their failures. */
export function placeOf({ kind }: Pick<Pattern, 'kind'>, { episode, events }: Omit<Occurrence, 'project'>): string {
  return kind === 'pitfall' ? `!${events[0]}` : episode;
}

/** Two things can be asked for in the same episodes, so a twin must share a word or a step as well. */
function twinsOf(sightings: Placed[], byPlace: Map<string, Pattern[]>): Pattern[] {
  const marks = new Set(sightings.flatMap(marksOf));
  const overlapping = (places: string[]): Pattern[] =>
    tally(places.flatMap((place) => byPlace.get(place) ?? []))
      .filter(([{ occurrences }, shared]) => 2 * shared >= Math.min(places.length, occurrences.length))
      .map(([pattern]) => pattern);
  return unique([
    ...overlapping(unique(sightings.flatMap(({ joins }) => joins ?? []))),
    ...overlapping(sightings.map((sighting) => placeOf(sighting, sighting))),
  ]).filter((pattern) => pattern.kind === 'pitfall' || marksOfPattern(pattern).some((mark) => marks.has(mark)));
}

/** The counted pattern that takes in a group's sightings. A small fragment of the group does not. */
export function hostOf({ sightings, twins }: Group): Pattern | undefined {
  const isJoined = sightings.some(({ joins }) => joins);
  return twins.find(({ occurrences }) => isJoined || 2 * occurrences.length >= sightings.length);
}
