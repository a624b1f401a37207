import { join } from 'node:path';
import { withPlainStandIns } from '../common/private-names.js';
import { isoDate } from '../common/time.js';
import type { Context } from '../store/context.js';
import type { Change, JournalStep } from '../store/journal.js';
import type { SkillContent } from '../store/proposals.js';
import { getRecord, type Wait } from '../store/skills.js';
import { descriptionFor } from './content.js';
import { currentPath, SKILL_FILE } from './folder.js';
import { withLibrary } from './journal.js';
import { draftsFolder } from './library.js';
import { privateNames, projectKeys } from './project-key.js';
import { renderSkillFile } from './skill-file.js';

export interface NewSkill extends SkillContent {
  /** From `freeName`. */
  name: string;
  project: string | null;
  job: string;
  kind: 'job' | 'lessons';
}

export interface AddedSkill {
  name: string;
  path: string;
  status: 'draft' | 'active';
}

/** Publishes a new skill or, given any reason to wait, keeps it as a draft that Claude Code does not load. */
export async function addSkill(context: Context, skill: NewSkill, waits: Wait[] = []): Promise<AddedSkill> {
  const { name } = skill;
  const isDraft = waits.length > 0;
  await withLibrary(context, (commit) => commit(adding(context, skill, waits)));
  const path = currentPath(join(isDraft ? draftsFolder(context) : context.paths.library, name, SKILL_FILE));
  return { name, path, status: isDraft ? 'draft' : 'active' };
}

export function adding(context: Context, skill: NewSkill, waits: Wait[]): Change {
  const { name, project, job, kind } = skill;
  const isDraft = waits.length > 0;
  const status = isDraft ? 'draft' : 'active';
  const key = project === null ? undefined : projectKeys(context).keyOf(project);
  const metadata = {
    author: 'auto',
    status,
    created: isoDate(context.now()),
    ...(kind === 'lessons' && { kind }),
    ...key,
  };
  const description = withPlainStandIns(descriptionFor(skill.description, project), privateNames(context));
  const written = renderSkillFile({ name, description, metadata }, skill.body);
  const draft = join(draftsFolder(context), name);
  const after = { name, project, job, kind, written, ...(isDraft ? { waits } : { publishedAt: context.now() }) };
  // Written among the drafts even when it does not wait, so that it enters the library in one move.
  const steps: JournalStep[] = [{ do: 'write', path: join(draft, SKILL_FILE), after: written }];
  if (!isDraft) steps.push({ do: 'move', from: draft, to: join(context.paths.library, name) });
  steps.push({ do: 'record', name, before: getRecord(context.db, context.paths.library, name), after });
  const summary = `${isDraft ? 'Drafted' : 'Published'} ${name}`;
  return { kind: isDraft ? 'draft' : 'publish', summary, skills: [name], steps };
}
