import { statePath } from '../../common/paths.js';
import { isoDate } from '../../common/time.js';
import { addEntry, forgetEntry, restoreEntry, type Taken } from '../../learn/profile/by-hand.js';
import { entriesInForce } from '../../learn/profile/change.js';
import { describe, hasFaded, idOf, weightOf } from '../../learn/profile/entry.js';
import { learn } from '../../learn/profile/learn/learn.js';
import { PROFILE_FILES } from '../../learn/profile/sections.js';
import type { Context } from '../../store/context.js';
import { listProjects } from '../../store/conversations.js';
import { type Entry, type ForgottenEntry, storedEntries } from '../../store/profile.js';
import type { Input, Report } from '../action.js';
import { closed } from '../library/wording.js';
import { table } from '../table.js';

export async function list(context: Context, { options }: Input<{ forgotten?: boolean }>): Promise<Report> {
  learn(context);
  const entries = entriesInForce(context);
  const stored = storedEntries(context.db);
  // The next night takes these out of their file.
  const faded = stored.active
    .filter((entry) => hasFaded(context, entry))
    .map((entry) => ({ ...entry, forgotten: { at: isoDate(context.now()), why: 'faded' } }));
  const forgotten = [...stored.forgotten, ...faded].reverse();
  const files = PROFILE_FILES.map((name) => statePath(context.paths.stateDir, name));
  const shown = (all: Entry[]): object[] => all.map((entry) => jsonOf(context, entry));
  return {
    json: { entries: shown(entries), forgotten: shown(forgotten), files },
    text: () =>
      options.forgotten
        ? forgottenTable(forgotten)
        : [
            entriesTable(context, entries),
            '',
            `To edit by hand: ${files.join(' and ')}`,
            ...(forgotten.length > 0 ? [`${forgotten.length} forgotten: harvest profile list --forgotten`] : []),
          ].join('\n'),
  };
}

export async function add(
  context: Context,
  { args: [section = '', ...words], options }: Input<Pick<Entry, 'project' | 'standIn'>>,
): Promise<Report> {
  const taken = addEntry(context, section, words.join(' '), options);
  const { project } = taken.entry;
  if (project && !listProjects(context.db).some(({ name }) => name === project)) {
    context.reporter.say(`No project is named ${project} so far. harvest scan shows the names.`);
  }
  return reportTaken(context, 'Added', taken);
}

export async function forget(context: Context, { args }: Input<object>): Promise<Report> {
  const entry = forgetEntry(context, args);
  return {
    json: { forgotten: [jsonOf(context, entry)] },
    text: () =>
      closed(context, [`Forgot ${describe(entry)}. To bring it back: harvest profile restore ${idOf(entry)}`]),
  };
}

export async function restore(context: Context, { args }: Input<object>): Promise<Report> {
  return reportTaken(context, 'Restored', restoreEntry(context, args));
}

function reportTaken(context: Context, verb: string, { entry, forgotten }: Taken): Report {
  const lines = [
    `${verb} ${describe(entry)}.`,
    ...forgotten.map((each) => `Forgot ${describe(each)} (${each.forgotten.why}).`),
    ...(entry.section === 'private' ? ['The next run takes it out of the skills that hold it.'] : []),
  ];
  return {
    json: { entry: jsonOf(context, entry), forgotten: forgotten.map((each) => jsonOf(context, each)) },
    text: () => closed(context, lines),
  };
}

function jsonOf(context: Context, entry: Entry): object {
  return { id: idOf(entry), ...entry, weight: Number(weightOf(context, entry).toFixed(3)) };
}

function entriesTable(context: Context, entries: Entry[]): string {
  if (entries.length === 0)
    return 'Nothing is known of you yet. Try: harvest profile add expertise "distributed systems"';
  return table(
    ['ID', 'SECTION', 'WEIGHT', 'SOURCE', 'CONFIRMED', 'TEXT'],
    entries.map((entry) => [
      idOf(entry),
      entry.section,
      weightOf(context, entry).toFixed(2),
      entry.source,
      entry.confirmed,
      textOf(entry),
    ]),
  );
}

function forgottenTable(entries: ForgottenEntry[]): string {
  if (entries.length === 0) return 'Nothing has been forgotten.';
  const rows = entries.map((entry) => [
    idOf(entry),
    entry.section,
    entry.forgotten.at,
    `${textOf(entry)}: ${entry.forgotten.why}`,
  ]);
  return `${table(['ID', 'SECTION', 'FORGOTTEN', 'TEXT AND WHY'], rows)}\n\nTo bring one back: harvest profile restore ID`;
}

function textOf({ text, project, standIn }: Entry): string {
  return `${text}${standIn ? ` → ${standIn}` : ''}${project ? ` (in ${project})` : ''}`;
}
