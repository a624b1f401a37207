import { memoised } from '../../common/collections.js';
import { readIfPresent } from '../../common/files.js';
import { mergedText } from '../../library/changes.js';
import { fingerprint, withContent } from '../../library/content.js';
import { additionTitle, lessonsSkill } from '../../library/lesson-changes.js';
import { withChange, withLines } from '../../library/lesson-lines.js';
import { placedLines } from '../../library/lesson-places.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { isPublished, type Library, type LibrarySkill } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { listJournal } from '../../store/journal.js';
import { listProposals, type ProposedAction, type StoredProposal } from '../../store/proposals.js';
import { hasRisk } from '../../store/skills.js';

/** Something that waits for the person. */
export interface Proposal extends Pick<StoredProposal, 'id' | 'kind' | 'skills' | 'title' | 'reason'> {
  /** The file that a yes would write, where there is one. */
  file?: { path: string; before: string; after: string };
  /** What the diff compares when a yes writes no file. */
  comparison?: { before: string; after: string };
}

/** Questions first, since they are quickest, and then by how much a yes is worth. */
const ORDER: (ProposedAction['do'] | 'draft')[] = [
  'put-back',
  'edit',
  'add-lessons',
  'change-lesson',
  'revise',
  'restore',
  'draft',
  'merge',
];

/** Drafts and open proposals, best first. One that has been overtaken is left out. */
export function pendingProposals(context: Context, library: Library): Proposal[] {
  const stored = liveProposals(context, library)
    .filter((proposal) => proposal.state === 'open' && !whyOvertaken(proposal, library))
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  return ORDER.flatMap((kind) =>
    kind === 'draft'
      ? draftsOf(context, library).map(fromDraft)
      : stored.filter(({ action }) => action.do === kind).map((proposal) => fromStored(proposal, library)),
  );
}

/** Every proposal. One that waits to add lessons is without those that have been decided on singly. */
export function liveProposals(context: Context, library: Library): StoredProposal[] {
  const places = memoised(() => placedLines(context, library));
  return listProposals(context.db, context.paths.library).flatMap((proposal) => {
    const { action, state, skills } = proposal;
    if (action.do !== 'add-lessons' || state !== 'open') return proposal;
    const lines = action.lines.filter(({ id }) => places(undefined).get(id)?.state === 'waiting');
    if (lines.length === action.lines.length) return proposal;
    return lines.length > 0
      ? { ...proposal, title: additionTitle(lines, skills[0] ?? ''), action: { ...action, lines } }
      : [];
  });
}

/** In the order they were written, which is best first. */
export function draftsOf({ db, paths }: Context, { skills }: Library): LibrarySkill[] {
  const drafts = skills.filter(({ status, ours, record }) => status === 'draft' && (ours || record?.written));
  if (drafts.length < 2) return drafts;
  const written = new Map(listJournal(db, paths.library).map(({ id, kind, skills }) => [`${kind} ${skills[0]}`, id]));
  return drafts.sort((a, b) => (written.get(`draft ${a.name}`) ?? 0) - (written.get(`draft ${b.name}`) ?? 0));
}

/** Why a proposal no longer fits the files that it was worked out from. */
export function whyOvertaken({ action, basis = {} }: StoredProposal, library: Library): string | undefined {
  for (const [name, expected] of Object.entries(basis)) {
    const skill = named(library, name);
    if (!skill) return `${name} is gone`;
    // It may have gained its tags since.
    if (![skill.text, withoutTags(skill.text)].some((text) => fingerprint(text) === expected))
      return `${name} has been edited since it was proposed`;
    if (skill.status === 'archived') return `${name} has been archived`;
    if (action.do === 'merge' && skill.pinned) return `${name} has been pinned`;
  }
  if (action.do === 'edit' && hasChanged(action)) return `${action.path} has been edited since it was proposed`;
  if (action.do === 'change-lesson') {
    const skill = named(library, action.skill);
    if (!skill || withChange(skill.text, action, skill) === skill.text)
      return `its line in ${action.skill} is gone or has been changed`;
  }
  if (action.do === 'put-back' && !library.missing.some(({ name }) => name === action.skill)) {
    return `${action.skill} is no longer missing`;
  }
  if (action.do === 'restore' && !library.skills.some((skill) => skill.name === action.skill && !isPublished(skill))) {
    return `${action.skill} is no longer archived`;
  }
  return undefined;
}

function hasChanged({ path, before }: { path: string; before: string }): boolean {
  try {
    return readIfPresent(path)?.toString() !== before;
  } catch {
    // A folder may be shielded from the service alone. Accepting checks the bytes again.
    return false;
  }
}

function fromDraft({ name, path, text, record }: LibrarySkill): Proposal {
  const waits = record?.waits ?? [];
  return {
    id: name,
    kind: 'draft',
    skills: [name],
    title: hasRisk(waits) ? 'Publish this draft, which has a risky step' : 'Publish this draft',
    reason: waits.map(({ detail }) => detail).join(' ') || 'Its status is draft.',
    file: { path, before: '', after: text },
  };
}

function fromStored({ id, kind, skills, title, reason, action }: StoredProposal, library: Library): Proposal {
  return { id, kind, skills, title, reason, ...textsOf(action, library) };
}

function textsOf(action: ProposedAction, library: Library): Pick<Proposal, 'file' | 'comparison'> {
  const rewriting = (
    skill: LibrarySkill | undefined,
    edit: (skill: LibrarySkill) => string,
  ): Pick<Proposal, 'file'> => ({
    file: skill && { path: skill.path, before: skill.text, after: edit(skill) },
  });
  switch (action.do) {
    case 'edit':
      return { file: { path: action.path, before: action.before, after: action.after } };
    case 'add-lessons': {
      const skill = lessonsSkill(library, action);
      const after = withLines(skill?.text ?? '', action.lines);
      return skill ? rewriting(skill, () => after) : { comparison: { before: '', after } };
    }
    case 'change-lesson':
      return rewriting(named(library, action.skill), (skill) => withChange(skill.text, action, skill));
    case 'revise':
      return rewriting(named(library, action.skill), ({ text, project }) => withContent(text, action.content, project));
    case 'merge': {
      const [keep, drop] = [named(library, action.keep), named(library, action.drop)];
      if (!keep || !drop) return {};
      const after = mergedText(keep.text, keep, drop, action.content);
      return action.content ? rewriting(keep, () => after) : { comparison: { before: drop.text, after } };
    }
    default: {
      const missing = library.missing.find(({ name }) => name === action.skill);
      return { comparison: { before: '', after: named(library, action.skill)?.text ?? missing?.written ?? '' } };
    }
  }
}

function named({ skills }: Library, name: string): LibrarySkill | undefined {
  return skills.find((skill) => skill.name === name);
}
