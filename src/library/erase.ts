import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isInside } from '../common/files.js';
import { withSecretsOf } from '../common/redact/stored.js';
import type { Context } from '../store/context.js';
import { freePlace } from './changes.js';
import { fingerprint } from './content.js';
import { makeStep } from './file-steps.js';
import { readSkillFolder, type Skill } from './folder.js';
import { draftsFolder, homeName, rejectedFolder } from './library.js';

// For `harvest forget` alone: the one change that is not journalled, since the journal would keep the text.

/** Every folder that holds a skill of this name: published, waiting, archived or rejected. */
export function copiesOf(context: Context, name: string): Skill[] {
  const { library, archive } = context.paths;
  return [library, draftsFolder(context), archive, rejectedFolder(context)]
    .flatMap((shelf) => readSkillFolder(shelf).skills.filter(({ folder }) => folder !== shelf))
    .filter((skill) => homeName(skill) === name);
}

/** Nothing in its folder is the person's work. */
export function isAsWritten(skill: Skill, written: string | undefined): boolean {
  const hasSideFiles = readdirSync(skill.folder).some((name) => name !== basename(skill.path) && name !== '.DS_Store');
  return (
    written !== undefined &&
    !hasSideFiles &&
    fingerprint(withSecretsOf(skill.text, written)) === fingerprint(skill.text)
  );
}

export function eraseSkill({ folder }: Skill): void {
  rmSync(folder, { recursive: true, force: true });
}

/** Takes a skill out of use without changing it. */
export function shelveSkill({ paths }: Context, { folder, name }: Skill): void {
  if (isInside(folder, paths.archive) || !isInside(folder, paths.library)) return;
  const category = relative(paths.library, dirname(folder));
  makeStep({ do: 'move', from: folder, to: freePlace(join(paths.archive, category), name) });
}
