import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../common/collections.js';
import { HarvestError, UsageError } from '../../common/errors.js';
import { findCheckout } from '../../common/git.js';
import { isTaken } from '../../library/disk.js';
import { SKILL_FILE } from '../../library/folder.js';
import { withLibrary } from '../../library/journal.js';
import {
  isPublished,
  type LibrarySkill,
  requirePublished,
  requireReadable,
  requireSkill,
} from '../../library/library.js';
import { syncLinks } from '../../library/links.js';
import { linkTarget } from '../../library/opencode.js';
import { keepProjectOf } from '../../logs/projects/find.js';
import type { Context } from '../../store/context.js';
import { listProjects } from '../../store/conversations.js';
import type { JournalStep } from '../../store/journal.js';
import { cleanerFor } from './clean.js';

export interface Promoted {
  name: string;
  repository: string;
  /** The skill's new folder. */
  folder: string;
  notes: string[];
}

/** Moves a skill into a repository as an ordinary one, in one change of the journal. `cwd` is where the person is. */
export async function promoteSkill(
  context: Context,
  wanted: string,
  place: { to?: string; cwd: string },
): Promise<Promoted> {
  // The person goes on using this very copy, so it must lose no rule.
  const clean = await cleanerFor(context, { keepQuotes: true, stops: true });
  return withLibrary(context, (commit, library) => {
    const skill = requireSkill(library, wanted);
    requireReadable(skill);
    if (!skill.ours) throw new HarvestError(`The author of ${skill.name} is not auto, so it is left alone.`);
    requirePublished(skill);
    const { name, record } = skill;
    const repository = repositoryFor(context, skill, place);
    const folder = join(repository, '.claude', 'skills', name);
    const isOurLink =
      existsSync(folder) && realpathSync(folder) === realpathSync(linkTarget(context, skill, '.claude'));
    if (isTaken(folder) && !isOurLink)
      throw new HarvestError(`${folder} already exists. Rename or move it, and retry.`);

    const { files, unchecked, notes } = clean(skill);
    const file = basename(skill.path);
    const project = keepProjectOf(context, repository).name;
    const steps: JournalStep[] = [
      ...files
        .filter(({ before, after }) => before !== after)
        .map(
          ({ path, before, after }): JournalStep => ({ do: 'write', path: join(skill.folder, path), before, after }),
        ),
      { do: 'move', from: skill.folder, to: folder },
      ...(file === SKILL_FILE ? [] : [{ do: 'move' as const, from: join(folder, file), to: join(folder, SKILL_FILE) }]),
      {
        do: 'record',
        name,
        before: record,
        after: { ...record, name, project, written: files[0]?.after, promotedTo: folder },
      },
    ];
    // Its link stands where it is to go. Should the change fail, the link is made again.
    const others = library.skills.filter((each) => isPublished(each) && each !== skill);
    if (!context.dryRun) syncLinks(context, others);
    commit({ kind: 'promote', summary: `Promoted ${name} to ${dirname(folder)}`, skills: [name], steps });
    const warnings = unchecked.map((path) => `${name}/${path} was moved unchecked, since it is no plain text file.`);
    return { name, repository, folder, notes: [...notes, ...warnings] };
  });
}

/** The checkout that was named; else its project's, the one the person is in first; else the one they are in. */
function repositoryFor(
  { db, paths }: Context,
  { name, project }: LibrarySkill,
  { to, cwd }: { to?: string; cwd: string },
): string {
  const here = findCheckout(to ?? cwd, paths.home);
  if (to !== undefined && !here) throw new UsageError(`${to} is not in a git repository. Give --to one that is.`);
  if (here && (to !== undefined || project === null)) return here.root;
  const folders = listProjects(db).find((each) => each.name === project)?.folders ?? [];
  const checkouts = unique(folders.flatMap((folder) => findCheckout(folder, paths.home)?.main ?? []));
  const root = here && checkouts.includes(here.main) ? here.root : checkouts[0];
  if (root) return root;
  const why = project ? `No checkout of ${project} is known here` : `${name} belongs to no project`;
  throw new UsageError(`${why}. Name the repository: harvest promote ${name} --to DIR`);
}
