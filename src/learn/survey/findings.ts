import { addTo, compareText } from '../../common/collections.js';
import type { Conversation } from '../../common/events.js';
import type { Context } from '../../store/context.js';
import { countConversations, inOrder, worthOf } from '../mine/pattern.js';
import type { Pattern } from '../mine/types.js';
import { describe, occurrenceOf } from './describe.js';
import { groupsOf, hostOf } from './groups.js';
import { corroborated } from './marks.js';
import { type Placed, sightingsIn } from './sighting.js';

/** What counting found, with what the survey has seen in these conversations. Best first, and nothing twice. */
export function withSurveyed(context: Context, counted: Pattern[], conversations: Conversation[]): Pattern[] {
  const groups = groupsOf(sightingsIn(context, conversations), counted);
  if (groups.length === 0) return counted;
  const newest = new Map<string, number>();
  for (const { project, endedAt } of conversations) {
    newest.set(project, Math.max(newest.get(project) ?? 0, Math.min(endedAt, context.asOf ?? endedAt)));
  }

  const guests = new Map<Pattern, Placed[]>();
  const fragments = new Set<Pattern>();
  const surveyed: Pattern[] = [];
  for (const group of groups) {
    const host = hostOf(group);
    const sightings = corroborated(group.sightings, host);
    if (host) for (const sighting of sightings) addTo(guests, host, sighting);
    if (host || sightings.length < 2) continue;
    for (const twin of group.twins) fragments.add(twin);
    const finding = describe(group, sightings);
    const { saves, keys, portableAs, ...pattern } = finding;
    surveyed.push({ ...pattern, worth: worthOf(finding, (project) => newest.get(project) ?? 0) });
  }
  return [
    ...counted
      .filter((pattern) => guests.has(pattern) || !fragments.has(pattern))
      .map((pattern) => joinedBy(pattern, guests.get(pattern))),
    ...surveyed,
  ].sort((a, b) => b.worth - a.worth || compareText(a.title, b.title));
}

function joinedBy(host: Pattern, guests: Placed[] | undefined): Pattern {
  if (!guests) return host;
  const occurrences = inOrder([...host.occurrences, ...guests.map(occurrenceOf)]);
  const growth = countConversations(occurrences) / countConversations(host.occurrences);
  return { ...host, occurrences, worth: Math.round(10 * host.worth * growth) / 10 };
}
