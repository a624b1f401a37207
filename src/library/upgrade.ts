import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import { descriptionFor } from './content.js';
import type { Skill } from './folder.js';
import { hasOtherOwner } from './machines.js';
import { listedNames } from './manifest.js';

/**
 * For a library that an earlier version wrote from another database, or from one that is lost. A harvested skill that
 * its manifest leaves out was linked into some project, and must not become one for every project.
 */
export function projectGuesser(context: Context): (skill: Skill) => string | null {
  const listed = hasOtherOwner(context) && !getFact(context.db, factKey(context)) && listedNames(context);
  if (!listed) return () => null;
  const { library, archive } = context.paths;
  const projects = listProjects(context.db);
  return ({ name, folder, author, status, description }) => {
    const named = / Only for the (.+) project\.$/.exec(description)?.[1];
    // That version listed nothing in a category folder, and wrote nothing there.
    const isInCategory = ![library, archive].includes(dirname(folder));
    if (author !== 'auto' || (!named && (listed.has(name) || isInCategory))) return null;
    // No manifest lists it, but a project's skill has always named the project in its description.
    if (status !== 'active' && status !== 'stale') {
      return named ?? projects.find((each) => descriptionFor(description, each.name) === description)?.name ?? null;
    }
    const isLinkedIn = (root: string): boolean => {
      const link = join(root, '.claude', 'skills', name);
      return existsSync(link) && realpathSync(link) === realpathSync(folder);
    };
    const linked = projects.find(({ folders }) => folders.some(isLinkedIn))?.name;
    return linked ?? named ?? /^(?!general-)(.+)-lessons$/.exec(name)?.[1] ?? 'an unknown project';
  };
}

/** The guesses are in the records now, and a skill that comes later is no longer guessed at. */
export function endGuessing(context: Context): void {
  setFact(context.db, factKey(context), true);
}

function factKey({ paths }: Context): string {
  return `projects guessed ${paths.library}`;
}
