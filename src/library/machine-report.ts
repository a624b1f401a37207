import { rmSync } from 'node:fs';
import { unique } from '../common/collections.js';
import { isInside } from '../common/files.js';
import { withStandIns } from '../common/private-names.js';
import { isoDate } from '../common/time.js';
import type { Context } from '../store/context.js';
import { listRecords } from '../store/skills.js';
import { fingerprint } from './content.js';
import { isConflictedCopy } from './folder.js';
import { taggedLines } from './lesson-lines.js';
import { lessonPlaces } from './lesson-places.js';
import { homeName, type Library, type LibrarySkill } from './library.js';
import {
  hasOtherOwner,
  hasUsualProposals,
  isPeers,
  lineMark,
  type MachineReport,
  ownerMark,
  type SkillNote,
  saveReport,
} from './machines.js';
import { hasOpenCode } from './opencode.js';
import { privateNames, projectKeys } from './project-key.js';

/** Brings this machine's file in the library up to date. Without `lastUse`, its uses stay as they were last given. */
export function writeReport(
  context: Context,
  library: Library,
  lastUse?: (skill: LibrarySkill) => number | undefined,
): void {
  const { db, paths } = context;
  const { machines } = library;
  const { own, machine } = machines;
  const keys = projectKeys(context);
  const records = new Map(listRecords(db, paths.library).map((record) => [record.name, record]));
  const isShared = ({ folder }: LibrarySkill): boolean => isInside(folder, paths.library);
  const shared = library.skills.filter((skill) => isShared(skill) && !skill.builtIn && !isConflictedCopy(skill.name));

  const noteOn = (skill: LibrarySkill): SkillNote => {
    const { written, project, pinned, hiddenForRoom, restoredAt } = records.get(homeName(skill)) ?? {};
    const used = lastUse?.(skill);
    return {
      written: written && fingerprint(written),
      key: skill.key ?? (written && project ? keys.keyOf(project) : undefined),
      folders: skill.project === null ? undefined : keys.folderMarks(skill.project),
      pinned: pinned || undefined,
      hiddenForRoom,
      restoredAt,
      // To the day, so that the file changes once a day at most.
      used: used ? Date.parse(isoDate(used)) : own?.skills[homeName(skill)]?.used,
    };
  };
  const lists = shared.filter(({ kind, problem }) => kind === 'lessons' && !problem);
  const promoted = [...records.values()].filter(({ promotedTo }) => promotedTo);
  const marksOf = (name: string, text = ''): string[] =>
    text.split('\n').flatMap((line) => (line.trim() ? lineMark(name, line) : []));
  const writtenMarks = ({ name }: { name: string }): string[] =>
    marksOf(
      name,
      records
        .get(name)
        ?.written?.match(/^.*<!--.*$/gm)
        ?.join('\n'),
    );
  // The clock that dates files, since these times are compared with theirs.
  const seen = lists
    .flatMap(({ name, body }) => marksOf(name, body))
    .map((mark) => [mark, own?.lines[mark] ?? Date.now()]);

  saveReport(context, machines, {
    machine,
    heard: (!lastUse && own?.heard) || isoDate(context.now()),
    hasOpenCode: hasOpenCode(context),
    hasUsualProposals: hasUsualProposals(context, machines),
    skills: Object.fromEntries(shared.toReversed().map((skill) => [homeName(skill), noteOn(skill)])),
    movedOut: unique([
      ...[...records.values()].flatMap(({ name, rejected, promotedTo }) => (rejected || promotedTo ? name : [])),
      ...library.skills.filter((skill) => skill.status === 'archived' && !isShared(skill)).map(homeName),
    ]),
    promoted: Object.fromEntries(
      promoted.flatMap(({ name, project }) => (project ? [[name, keys.keyOf(project)]] : [])),
    ),
    lessons: unique([...(own?.lessons ?? []), ...shared.flatMap(({ text }) => [...taggedLines(text).keys()])]),
    retired: retiredLessons(context, library),
    lines: { ...own?.lines, ...Object.fromEntries(seen) },
    // Our copy of a skill takes in the lines of other machines too.
    ownLines: [
      ...shared.flatMap(writtenMarks).filter((mark) => own?.ownLines.includes(mark) || !isPeers(machines, mark)),
      ...promoted.flatMap(writtenMarks),
    ],
  });
  if (!hasOtherOwner(context)) rmSync(ownerMark(context), { force: true });
}

/** With their words, since a model that finds such a lesson on another machine gives it another id. */
function retiredLessons(context: Context, library: Library): MachineReport['retired'] {
  const [keys, names] = [projectKeys(context), privateNames(context)];
  const retired = [...lessonPlaces(context, library)].filter(
    ([, { state, skill }]) => skill !== '' && (state === 'removed' || state === 'rejected' || state === 'promoted'),
  );
  const rows = context.db.all<{ id: string; project: string | null; text: string | null }>(
    `SELECT value AS id, project, data ->> 'advice' AS text FROM json_each(?) LEFT JOIN lessons ON lessons.id = value`,
    JSON.stringify(retired.map(([id]) => id)),
  );
  return Object.fromEntries(
    rows.map(({ id, project, text }) => [
      id,
      { text: withStandIns(text ?? '', names), key: project ? keys.keyOf(project) : undefined },
    ]),
  );
}
