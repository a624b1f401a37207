import { existsSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unique } from '../../common/collections.js';
import { HarvestError } from '../../common/errors.js';
import { sessionOf } from '../../common/events.js';
import { libraryPaths, statePath } from '../../common/paths.js';
import { digest } from '../../common/text/hash.js';
import { forgetShown } from '../../curate/proposals/inbox.js';
import { forgetReviewsAndCases } from '../../evaluate/forget.js';
import { recordOutcomes } from '../../evaluate/outcomes/record.js';
import { eraseFromProfile } from '../../learn/profile/erase.js';
import { entriesOf } from '../../library/folder.js';
import { withLibrary } from '../../library/journal.js';
import { addForgotten, folderMarks, placeMarks, removeForgotten } from '../../logs/forgotten.js';
import { foldersIn } from '../../logs/projects/patterns.js';
import { reviseProjects } from '../../logs/projects/revise.js';
import { openingOf, UNMISTAKABLE_PROMPTS } from '../../logs/twins.js';
import { loadWatermark, saveWatermark } from '../../logs/watermark.js';
import type { Context } from '../../store/context.js';
import { conversationSources, eventsOf } from '../../store/conversations.js';
import { getFact, setFact } from '../../store/facts.js';
import * as store from '../../store/forget.js';
import { forgetInstructionEdits } from '../../store/forget.js';
import { withLock } from '../../store/lock.js';
import { refreshHooks } from '../refresh-hooks.js';
import { eraseLessons, touchedLessons } from './lessons.js';
import { eraseMade, type Made, madeFrom, type SkillFate } from './skills.js';
import { type ForgetTarget, folderNamed } from './target.js';

export interface ForgetOptions {
  keepSkills: boolean;
}

/** What forgetting takes. */
export interface Loss {
  project: string | null;
  folders: string[];
  conversations: { id: string; project: string; startedAt: number }[];
  events: number;
  /** The lessons that cite it. */
  candidates: number;
  verdicts: number;
  skills: SkillFate[];
}

/** Changes nothing. */
export function lossOf(context: Context, target: ForgetTarget, { keepSkills }: ForgetOptions): Loss {
  const ids = target.conversations.map(({ id }) => id);
  const touched = touchedLessons(context, target);
  const made = inEveryLibrary(context).map((each) => madeFrom(each, target, touched, keepSkills));
  return {
    project: target.project ?? null,
    folders: target.folders.map(({ path }) => path),
    conversations: target.conversations.map(({ id, project, startedAt }) => ({ id, project, startedAt })),
    events: store.ownEventIds(context.db, ids).length,
    candidates: touched.length,
    verdicts: made.flatMap(({ verdicts }) => verdicts).length,
    skills: made.flatMap(({ skills }) => skills),
  };
}

/**
 * Erases it, once no run is going on. `find` is asked again then, as more may have been read in the meantime.
 * The conversations go last, so that whatever a crash leaves is found by a second try.
 */
export function erase(context: Context, find: () => ForgetTarget, options: ForgetOptions): Promise<Loss> {
  const work = async (): Promise<Loss> => {
    const target = find();
    const loss = lossOf(context, target, options);
    // From here on, a read beside this one stores no more of it.
    addForgotten(context, marksOf(context, target));
    await eraseWhatWasMade(context, target, options);
    eraseWhatWasKept(context, target);
    // The hooks' briefing is written again, from what is left.
    for (const each of inEveryLibrary(context)) {
      if (existsSync(each.paths.library)) await withLibrary(each, () => recordOutcomes(each));
      await refreshHooks(each);
    }
    wipe(context);
    return loss;
  };
  return withLock(context.paths.stateDir, 'run', work, { onWait: context.reporter.say });
}

export function wasForgotten(context: Context, what: string): boolean {
  const { path, git } = folderNamed(context, what);
  addForgotten(context, []);
  const digests = store.forgottenDigests(context.db);
  const marks = [digest(what), projectMark(what), ...(/^[.~]|\//.test(what) ? folderMarks(path, git) : [])];
  return marks.some((mark) => digests.has(mark));
}

export function wipe(context: Context): void {
  const { db, paths, dryRun } = context;
  if (!dryRun) removeLeftCopies(context);
  if (store.wipeDeleted(db)) return;
  throw new HarvestError(
    `It is forgotten, but another program is reading ${paths.database}, so old pages are still in its -wal file. ` +
      'Close that program and run the same command again.',
  );
}

/** New conversations in a forgotten folder are read again. Those that were erased stay out. Gives the folder. */
export function lift(context: Context, what: string): string {
  const { path, git } = folderNamed(context, what);
  if (!removeForgotten(context, placeMarks(path, git))) {
    throw new HarvestError(
      `${path} is not a forgotten folder. Give --lift the folder itself, as its name is not kept.`,
    );
  }
  removeForgotten(context, folderMarks(path, git));
  if (!context.dryRun) rereadLogs(context, []);
  return path;
}

async function eraseWhatWasMade(context: Context, target: ForgetTarget, { keepSkills }: ForgetOptions): Promise<void> {
  const conversations = target.conversations.map(({ id }) => id);
  const touched = touchedLessons(context, target);
  // Found first, since the reviews that go next tell which skills were patched from it.
  const libraries = inEveryLibrary(context).map((each) => ({
    each,
    made: madeFrom(each, target, touched, keepSkills),
  }));
  const staying = new Set(libraries.flatMap(({ made }) => made.staying));
  const going = touched.filter(({ lesson }) => lesson.project === target.project || !staying.has(lesson.id));
  const leaving = ({ skills }: Made): string[] => skills.flatMap(({ name, fate }) => (fate === 'kept' ? [] : name));
  const skills = libraries.flatMap(({ made }) => leaving(made));
  eraseFromProfile(context, conversations, skills);
  forgetReviewsAndCases(context, { conversations, project: target.project, skills });
  for (const { each, made } of libraries) {
    await eraseMade(each, target, made, going);
    await forgetShown(each, leaving(made));
  }
  const rejected = new Set(libraries.flatMap(({ made }) => made.rejected.map(({ id }) => id)));
  context.db.transaction(() => eraseLessons(context, going, rejected));
  forgetDeliveries(context, conversations.map(sessionOf), target.project);
}

function eraseWhatWasKept(context: Context, { conversations, project }: ForgetTarget): void {
  const { db, paths } = context;
  const ids = conversations.map(({ id }) => id);
  const sources = conversationSources(db);
  rereadLogs(
    context,
    ids.flatMap((id) => sources.get(id)?.paths ?? []),
  );
  db.transaction(() => {
    store.deleteConversations(db, ids, store.ownEventIds(db, ids), project);
    // Counting and the survey look again.
    for (const fact of ['counted-projects', 'survey-shown']) setFact(db, fact, undefined);
    rmSync(paths.projectNames, { force: true });
    reviseProjects(context);
  });
}

/** An interrupted dry run of version 0.1 left its copy of the database in the temporary folder. */
function removeLeftCopies({ env, paths }: Context): void {
  for (const folder of foldersIn(env.TMPDIR || tmpdir())) {
    if (!/\/harvest-[A-Za-z0-9]{6}$/.test(folder) || folder === paths.stateDir) continue;
    const isCopy =
      existsSync(join(folder, 'harvest.db')) && readdirSync(folder).every((name) => name.startsWith('harvest.db'));
    if (isCopy) rmSync(folder, { recursive: true, force: true });
  }
}

/** Has these files read again from the top, with all in which a conversation was passed over. */
function rereadLogs({ db, paths, reporter }: Context, files: string[]): void {
  const watermark = loadWatermark(paths.watermark, getFact(db, 'database-id') ?? '', reporter.say);
  const again = new Set(files);
  for (const [file, { skipped }] of watermark.sources) if (skipped || again.has(file)) watermark.sources.delete(file);
  saveWatermark(paths.watermark, watermark);
}

function marksOf({ db }: Context, { project, folders, conversations }: ForgetTarget): string[] {
  const ids = conversations.map(({ id }) => id);
  const openings = conversations.flatMap(({ id, format }) => {
    const events = eventsOf(db, id);
    // A short Markdown log reads just like the next one about the same job.
    const isCommon =
      format === 'markdown' && events.filter(({ kind }) => kind === 'prompt').length < UNMISTAKABLE_PROMPTS;
    return (!isCommon && openingOf(events)) || [];
  });
  return [
    ...[...ids, ...(project ? [] : ids.map(sessionOf)), ...store.twinIds(db, ids)].map((id) => digest(id)),
    ...store.ownEventIds(db, ids),
    ...openings,
    ...folders.flatMap(({ path, git }) => folderMarks(path, git)),
    ...(project ? [projectMark(project)] : []),
  ];
}

function projectMark(name: string): string {
  return digest(`project ${name.toLowerCase()}`);
}

function inEveryLibrary(context: Context): Context[] {
  const { db, paths, settings } = context;
  return unique([paths.library, ...store.knownLibraries(db)]).map((library) => ({
    ...context,
    paths: { ...paths, ...libraryPaths(paths, { library, archive: settings.library.archiveDir }) },
  }));
}

/**
 * Erases the hooks' notes on these conversations, in every library, and all that was prebuilt from any conversation.
 * The hooks are silent until `refreshHooks` next runs. Deliveries go with their conversation's row.
 */
export function forgetDeliveries({ db, paths, dryRun }: Context, conversations: string[], project?: string): void {
  forgetInstructionEdits(db, project);
  if (dryRun) return;
  const top = statePath(paths.stateDir, 'hooks');
  const others = entriesOf(top).filter((name) => name.startsWith('library-'));
  for (const folder of [top, ...others.map((name) => join(top, name))]) {
    for (const name of entriesOf(folder)) if (name.startsWith('briefing')) rmSync(join(folder, name), { force: true });
    const noted = new Set(entriesOf(join(folder, 'given')));
    for (const id of conversations) if (noted.has(id)) rmSync(join(folder, 'given', id), { force: true });
  }
}
