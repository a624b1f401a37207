import type { Context } from '../store/context.js';
import { listProposals } from '../store/proposals.js';
import { listRecords } from '../store/skills.js';
import { taggedLines } from './lesson-lines.js';
import { homeName, isPublished, type Library, readLibrary } from './library.js';
import { projectKeys } from './project-key.js';

/** What has become of a lesson that was written. */
export interface Place {
  /** `removed`: the person deleted its line or its skill by hand. */
  state: 'published' | 'waiting' | 'archived' | 'promoted' | 'rejected' | 'removed';
  /** Empty when only another machine knows of it. */
  skill: string;
}

/** By lesson id. A lesson that has a place is never written again. */
export function lessonPlaces(context: Context, library: Library = readLibrary(context)): Map<string, Place> {
  const { db, paths } = context;
  const places = new Map<string, Place>();
  const put = (ids: Iterable<string>, place: Place): void => {
    for (const id of ids) places.set(id, place);
  };
  // On another machine it was deleted or rejected, or it has yet to arrive from there.
  const { own, others } = library.machines;
  const reports = own && others.length > 0 ? [{ ...own, retired: {} }, ...others] : others;
  for (const { lessons, retired } of reports)
    put([...lessons, ...Object.keys(retired)], { skill: '', state: 'removed' });
  // Each source overrules those before it, and the files have the last word.
  for (const { name, written = '', rejected, promotedTo } of listRecords(db, paths.library)) {
    put(taggedLines(written).keys(), {
      skill: name,
      state: rejected ? 'rejected' : promotedTo ? 'promoted' : 'removed',
    });
  }
  for (const { action, state, skills } of listProposals(db, paths.library)) {
    if (action.do !== 'add-lessons' || (state !== 'open' && state !== 'rejected')) continue;
    const ids = action.lines.map(({ id }) => id);
    put(ids, { skill: skills[0] ?? '', state: state === 'open' ? 'waiting' : 'rejected' });
  }
  for (const skill of library.skills.toReversed()) {
    const state = isPublished(skill) ? 'published' : skill.status === 'draft' ? 'waiting' : 'archived';
    put(taggedLines(skill.text).keys(), { skill: homeName(skill), state });
  }
  return places;
}

/** Lessons that the person has deleted, rejected or promoted on another machine. A model must not name them anew. */
export function retiredElsewhere(
  context: Context,
  { machines }: Library,
): { id: string; project: string | null; text: string }[] {
  const keys = projectKeys(context);
  return machines.others
    .flatMap(({ retired }) => Object.entries(retired))
    .flatMap(([id, { text, key }]) => (text ? { id, text, project: key ? keys.nameOf(key) : null } : []));
}
