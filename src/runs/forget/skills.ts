import { existsSync } from 'node:fs';
import { unique } from '../../common/collections.js';
import type { Candidate } from '../../learn/mine/types.js';
import { copiesOf, eraseSkill, isAsWritten, shelveSkill } from '../../library/erase.js';
import { withLibrary } from '../../library/journal.js';
import type { Context } from '../../store/context.js';
import { listFailures } from '../../store/failures.js';
import { deleteSkillHistory, deleteSkillTraces, reduceVerdict } from '../../store/forget.js';
import { type SkillRecord, setRecord } from '../../store/skills.js';
import type { Verdict } from '../../store/verdicts.js';
import { Memory } from '../../write/memory.js';
import type { Target } from './target.js';

/** `archived`: it would be kept, but its project is gone, and it must not be offered in every other. */
export interface SkillFate {
  name: string;
  library: string;
  fate: 'erased' | 'kept' | 'archived';
  /** Why it is not erased. */
  reason?: string;
}

/** What one library holds that was made from the target. */
export interface Made {
  skills: SkillFate[];
  verdicts: Verdict[];
  /** Every skill whose earlier or proposed texts may retell it, and drafts that never became one. */
  names: string[];
}

export function madeFrom(context: Context, target: Target, keepSkills: boolean): Made {
  const { db, paths } = context;
  const ids = new Set(target.conversations.map(({ id }) => id));
  const memory = new Memory(context);
  const isTheProject = ({ project }: { project: string | null }): boolean => project === target.project;
  const citing = memory.verdicts.filter(
    (verdict) =>
      isTheProject(verdict) ||
      verdict.alsoCites?.some((conversation) => ids.has(conversation)) ||
      verdict.candidates.some(({ occurrences }) => occurrences.some(({ conversation }) => ids.has(conversation))),
  );
  const patched = listFailures(db, paths.library).filter(
    ({ conversation, episodes, patches }) =>
      patches.length > 0 && (ids.has(conversation) || episodes.some((one) => ids.has(one.conversation))),
  );
  const heirs = [
    ...citing.flatMap((verdict) => memory.recordOf(verdict)?.name ?? []),
    ...patched.flatMap(({ skill, state }) => (state === 'patched' && skill) || []),
    ...[...memory.records.values()].filter(isTheProject).map(({ name }) => name),
  ];
  const carried = heirs.flatMap((name) => memory.carriedBy(name));
  // The skills that were merged into one go with it, so that their jobs are written again.
  const skills = unique([...heirs, ...carried.flatMap(({ skill }) => skill ?? [])]).flatMap((name) => {
    const record = memory.records.get(name);
    return record ? { name, library: paths.library, ...fateOf(context, record, isTheProject(record), keepSkills) } : [];
  });
  const isErased = (name: string | null): boolean => skills.some((one) => one.name === name && one.fate === 'erased');
  const drafts = citing.flatMap(({ skill, outcome }) => (outcome !== 'duplicate' && skill) || []);
  return {
    skills,
    verdicts: unique([...citing, ...carried.filter(({ skill }) => isErased(skill))]),
    names: unique([...skills.map(({ name }) => name), ...drafts, ...patched.flatMap(({ skill }) => skill ?? [])]),
  };
}

/** The files go first: until the records do, a second try finds the same things. */
export async function eraseMade(context: Context, target: Target, made: Made): Promise<void> {
  const erase = (): void => {
    for (const { name, fate } of made.skills) {
      for (const copy of copiesOf(context, name)) {
        if (fate === 'erased') eraseSkill(copy);
        if (fate === 'archived') shelveSkill(context, copy);
      }
    }
    context.db.transaction(() => eraseRecords(context, target, made));
  };
  if (made.skills.length > 0 && existsSync(context.paths.library)) await withLibrary(context, erase);
  else erase();
}

function fateOf(
  context: Context,
  { name, written, pinned, promotedTo }: SkillRecord,
  losesProject: boolean,
  keepSkills: boolean,
): Pick<SkillFate, 'fate' | 'reason'> {
  if (promotedTo) return { fate: 'kept', reason: `you promoted it to ${promotedTo}` };
  const copies = copiesOf(context, name);
  if (copies.length === 0) return { fate: 'erased' };
  const isEdited = copies.some((copy) => !isAsWritten(copy, written));
  const isPinned = pinned || copies.some((copy) => copy.pinned);
  const reason = keepSkills ? '--keep-skills' : isEdited ? 'you edited it' : isPinned ? 'you pinned it' : undefined;
  return reason ? { fate: losesProject ? 'archived' : 'kept', reason } : { fate: 'erased' };
}

function eraseRecords(context: Context, target: Target, { skills, verdicts, names }: Made): void {
  const { db, paths } = context;
  const ids = new Set(target.conversations.map(({ id }) => id));
  const memory = new Memory(context);
  const kept = new Set(skills.filter(({ fate }) => fate === 'kept').map(({ name }) => name));
  const stillRejected = new Set<string>();
  for (const verdict of verdicts) {
    const record = memory.recordOf(verdict);
    const isWritten = verdict.outcome === 'written' || verdict.outcome === 'revised';
    // A no, from the person or a gate, goes on holding for the conversations that stay.
    const stands =
      verdict.project !== target.project && (!isWritten || record?.rejected || kept.has(record?.name ?? ''));
    const left = stands ? verdict.candidates.flatMap((candidate) => without(candidate, ids)) : [];
    reduceVerdict(db, verdict.id, left, verdict.alsoCites?.filter((id) => !ids.has(id)) ?? []);
    if (record?.rejected && left.length > 0) stillRejected.add(record.name);
  }
  for (const { name, fate } of skills) {
    const record = memory.records.get(name);
    if (!record) continue;
    const { project, rejected, written } = record;
    // Our copy of an edited skill may hold what the person took out.
    const isCopy = copiesOf(context, name).some((copy) => isAsWritten(copy, written));
    const left =
      fate === 'kept' && project !== target.project ? { ...record, written: isCopy ? written : undefined } : undefined;
    setRecord(db, paths.library, name, stillRejected.has(name) && !left ? { name, project, rejected } : left);
  }
  deleteSkillHistory(db, paths.library, names);
  const staying = (name: string): boolean =>
    kept.has(name) || (memory.records.has(name) && !skills.some((one) => one.name === name));
  deleteSkillTraces(
    db,
    paths.library,
    names.filter((name) => !staying(name)),
  );
}

/** A candidate's words may come from any of its occurrences, so only what it is known again by is left. */
function without(candidate: Candidate, ids: Set<string>): Candidate[] {
  const occurrences = candidate.occurrences.filter(({ conversation }) => !ids.has(conversation));
  if (occurrences.length === candidate.occurrences.length) return [candidate];
  if (occurrences.length === 0) return [];
  const { id, kind, project, worth, foundBy, ready } = candidate;
  const conversations = new Set(occurrences.map(({ conversation }) => conversation)).size;
  const wordless = { title: '(forgotten)', steps: [], commands: [], files: [], phrases: [] };
  return [{ id, kind, project, worth, foundBy, ready, conversations, occurrences, ...wordless }];
}
