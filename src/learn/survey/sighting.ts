import type { Conversation } from '../../common/events.js';
import type { Context } from '../../store/context.js';
import { listSightings } from '../../store/survey.js';
import type { CandidateKind, Occurrence } from '../mine/types.js';

export interface SightedStep {
  /** The same for all spellings of a command, or all edits of a file. */
  key: string;
  /** A command with placeholders, a file, or a skill's name. */
  text: string;
  type: 'command' | 'edit' | 'skill';
  /** Any agent does it unprompted. */
  isEveryday: boolean;
}

/** One citation that passed the checks. All but `name` is copied from the episode, and none of it from the answer. */
export interface Sighting extends Omit<Occurrence, 'project'> {
  pattern: string;
  kind: CandidateKind;
  /** The model's name for the pattern. It is shown to the person and to later surveys, and is never evidence. */
  name: string;
  /** Episodes of the counted candidate that the model filed it under. */
  joins?: string[];
  /** The time of the last event that it rests on. */
  until: number;
  /** The telling words that were quoted, or those of a pitfall's error. */
  terms: string[];
  /** Steps that worked. For a pitfall, its cure. */
  steps: SightedStep[];
  failure?: { command: string; error: string; how?: 'instead' | 'first' };
}

export type Placed = Sighting & { project: string };

/** The sightings in these conversations, as of the context's date, in the order in which they were made. */
export function sightingsIn({ db, asOf = Infinity }: Context, conversations: Conversation[]): Placed[] {
  const projects = new Map(conversations.map(({ id, project }) => [id, project]));
  return listSightings<Sighting>(db).flatMap((sighting) => {
    const project = projects.get(sighting.conversation);
    return project === undefined || sighting.until > asOf ? [] : { ...sighting, project };
  });
}
