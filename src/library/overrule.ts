import { HarvestError } from '../common/errors.js';
import type { Context } from '../store/context.js';
import type { Change } from '../store/journal.js';
import { changing, puttingBack, restoring, unrejecting } from './changes.js';
import { withLibrary } from './journal.js';
import { rejectedSkills } from './lesson-places.js';
import { findSkill, homeName, type Library, requireSkill } from './library.js';
import { parseSkillFile } from './skill-file.js';

/** Gives nothing when the skill already is as asked. */
export function setPinned(context: Context, name: string, pinned: boolean): Promise<Change | undefined> {
  return withLibrary(context, (commit, library) => {
    const skill = requireSkill(library, name);
    if (skill.pinned === pinned) return undefined;
    if (!pinned && parseSkillFile(skill.text).pinned) {
      throw new HarvestError(`${skill.name} is pinned by its own frontmatter. Take that out of ${skill.path}.`);
    }
    // `false` overrules the pins of other machines, and so must not be left to overrule a later one.
    const isPinnedElsewhere = library.machines.others.some(({ skills }) => skills[homeName(skill)]?.pinned);
    const record = { pinned: pinned || (isPinnedElsewhere ? false : undefined) };
    const [kind, verb] = pinned ? ['pin', 'Pinned'] : ['unpin', 'Unpinned'];
    const change = changing(kind, `${verb} ${skill.name}`, skill, { record });
    commit(change);
    return change;
  });
}

/** Makes an archived, stale, rejected or missing skill active, and restarts its clock. */
export function restoringByName(context: Context, library: Library, name: string): Change {
  const missing = library.missing.find((record) => record.name === name);
  if (missing) return puttingBack(context, missing);
  const archived = library.skills.filter(({ status }) => status === 'archived');
  const rejected = !findSkill(library, name) && rejectedSkills(context).findLast((skill) => homeName(skill) === name);
  if (rejected) return unrejecting(context, rejected);
  const skill = findSkill({ skills: archived }, name) ?? requireSkill(library, name);
  if (skill.status === 'draft') throw new HarvestError(`${name} is a draft. To publish it: harvest accept ${name}`);
  if (skill.status === 'active') throw new HarvestError(`${name} is active, so there is nothing to restore.`);
  return restoring(context, skill);
}
