import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { groupBy, unique } from '../../common/collections.js';
import { type LogEvent, sessionOf } from '../../common/events.js';
import { parseShell } from '../../common/shell/parse.js';
import type { Context } from '../../store/context.js';
import { eventsOf, listConversations } from '../../store/conversations.js';
import { eraseEvents, mute, unmuteAll } from '../../store/event-writing.js';
import { getFact, setFact } from '../../store/facts.js';
import { resetClues } from '../../store/folders.js';
import { folderPlacer } from './choice.js';
import { guessRepository, homeOf, isWithin, pathFrom } from './naming.js';
import { folderPattern, foldersIn, spellingsOf } from './patterns.js';

/** Whether an event of the project at `root` names anything in an excluded folder. */
export type ReachTest = (event: LogEvent, root: string) => boolean;

const APPLIED = 'exclusions-applied';
const ENTERS = /^(?:cd|pushd|chdir|set-location|-C)$/i;
const BETWEEN_WORDS = /[\s"'`;&|()<>=,[\]，。：（）]+|(?<!\b[a-z]):/i;
const ASSIGNMENT = /\b(\w+)=("[^"]*"|'[^']*'|[^\s;&|]+)/g;
const MAX_FOLDERS_ENTERED = 8;
const MAX_REMEMBERED = 50_000;

/** It goes by the paths in a text, whatever program is given them. Nothing when no folder is excluded. */
export function reachTest({ settings, paths: { home } }: Context): ReachTest | undefined {
  const patterns = settings.projects.exclude
    .map((text) => folderPattern(text, home, { widely: true }))
    .filter(({ isOneFolder }) => !isOneFolder);
  if (patterns.length === 0) return undefined;
  const answers = new Map<string, boolean>();
  const isExcluded = (path: string, isSurelyPath = true): boolean => {
    const key = `${isSurelyPath} ${path}`;
    if (answers.size > MAX_REMEMBERED) answers.clear();
    if (!answers.has(key)) {
      const spellings = unique([path, guessRepository(path).folder]).flatMap(spellingsOf);
      const fitting = isSurelyPath || existsSync(path) ? patterns : patterns.filter(({ base }) => base);
      const answer = fitting.some(({ matches }) => matches(spellings, []));
      answers.set(key, answer);
    }
    return answers.get(key) === true;
  };
  const holdsExcluded = (path: string): boolean =>
    patterns.some(({ base }) => base && isWithin(base, path)) || foldersIn(path).some((child) => isExcluded(child));

  return (event, root) => {
    // In stored text, `~` stands for the home of the machine that the conversation was held on.
    const homes = unique([home, homeOf(root) ?? home]);
    const command = event.kind === 'command' ? withVariables(event.command) : '';
    const words = command ? parseShell(command).invocations.flatMap((one) => [...one.words, ...one.writesTo]) : [];
    const texts = [command, ...textsOf(event)];
    const loose = texts.flatMap((text) => [
      ...text.split(BETWEEN_WORDS).map((word) => word.replace(/^[@*]+|(?<=\w)[.!?*]+$/g, '')),
      // A path may have spaces in it.
      ...(text.match(/(?<![\w./\\])(?:~|\.\.|[a-z]:)?[/\\][^\n"'`]{1,300}/gi) ?? []),
    ]);
    const inCommand = new Set([...words, ...command.split(BETWEEN_WORDS)]);
    const named = unique([...inCommand, ...loose.filter((word) => /[/\\]/.test(word))]).filter(Boolean);

    return homes.some((own) => {
      const folders = [pathFrom(root, (event.kind === 'command' && event.cwd) || '.', own)];
      const entered = [words, command.split(BETWEEN_WORDS)].flatMap((list) => {
        let current = folders[0] ?? root;
        return list.flatMap((word, at) => {
          if (!ENTERS.test(list[at - 1] ?? '')) return [];
          current = pathFrom(current, word, own);
          return { word, folder: current };
        });
      });
      folders.push(...unique(entered.map(({ folder }) => folder)));
      const reaches = (word: string, folder: string): boolean => {
        const isPath = /[/\\]|^(?:~|\.\.)$/.test(word);
        const path = pathFrom(folder, word, own);
        if (isExcluded(path, isPath)) return true;
        // A search or a glob that starts above an excluded folder goes through it.
        const start = path.replace(/\/[^/]*[*?{].*/, '');
        const isArgument = words.includes(word) && !entered.some((one) => one.word === word);
        return (
          isArgument &&
          /^\.$|[\w*.~]/.test(word) &&
          (isPath || word === '.' || start !== path) &&
          start !== '' &&
          !isWithin(start, root) &&
          holdsExcluded(start)
        );
      };
      return (
        folders.some((folder) => isExcluded(folder)) ||
        folders.slice(0, MAX_FOLDERS_ENTERED).some((folder) => named.some((word) => reaches(word, folder)))
      );
    });
  };
}

/** When `projects.exclude` has changed, erases what other projects' stored events say of the excluded folders. */
export function applyExclusions(context: Context): void {
  const { db, settings } = context;
  const { exclude } = settings.projects;
  if (isDeepStrictEqual(getFact(db, APPLIED) ?? [], exclude)) return;
  const [reaches, place] = [reachTest(context), folderPlacer(context)];
  db.transaction(() => {
    unmuteAll(db);
    const stored = listConversations(db);
    const allowed = stored.filter(({ folder }) => place(folder).refusal !== 'excluded');
    const allowedParts = groupBy(allowed, ({ id }) => sessionOf(id));
    const since = new Map<string, number>();
    const note = (id: string, at: number): void => {
      since.set(sessionOf(id), Math.min(at, since.get(sessionOf(id)) ?? at));
    };
    for (const { id, folder, startedAt } of stored) {
      if (place(folder).refusal === 'excluded') note(id, startedAt);
      else if (reaches) {
        const reaching = eventsOf(db, id).filter((event) => reaches(event, folder));
        if (!reaching[0]) continue;
        note(id, reaching[0].at);
        const ids = reaching.map((event) => event.id);
        eraseEvents(db, ids);
        resetClues(db, [folder]);
      }
    }
    for (const [session, at] of since) mute(db, session, at, allowedParts.get(session) ?? []);
    setFact(db, APPLIED, exclude.length > 0 ? exclude : undefined);
  });
}

/** A prompt is not judged by the agent's words that it answers, since those go anyway. */
function textsOf(event: LogEvent): string[] {
  const skipped = ['id', 'kind', 'outcome', 'command', 'answers'];
  return Object.entries(event).flatMap(([key, value]) =>
    typeof value === 'string' && !skipped.includes(key) ? value : [],
  );
}

function withVariables(command: string): string {
  let text = command;
  for (const [, name, value = ''] of [...command.matchAll(ASSIGNMENT)].slice(0, MAX_FOLDERS_ENTERED).reverse()) {
    text = text.replace(new RegExp(`\\$(?:${name}\\b|\\{${name}\\})`, 'g'), () => value.replace(/["']/g, ''));
  }
  return text;
}
