import { posix } from 'node:path';
import { unique, uniqueBy } from '../common/collections.js';
import type { CommandEvent } from '../common/events.js';
import { parseShell } from '../common/shell/parse.js';
import { isLookingProgram } from '../common/shell/programs.js';
import { isSkillFile } from '../library/folder.js';
import type { Context } from '../store/context.js';
import { eventsOfKind, type LocatedEvent } from '../store/conversations.js';
import type { Mention } from './which-skill.js';

export interface ScriptUse extends Mention {
  conversation: string;
  at: number;
  via: 'script' | 'read';
}

const PRINTS = /^(?:cat|bat|head|tail|less|more|nl|sed)$/;
/** Programs that are given a skill's file to look after it, not to run it. */
const HANDLES = /^(?:git|gh|rm|mv|cp|ln|mkdir|rmdir|touch|chmod|rsync|tar|zip|open|code|vim?|nano|shellcheck|harvest)$/;

/** Commands that ran a file in a skill's folder, or printed its SKILL.md. */
export function scriptUses({ db, paths }: Context, until: number): ScriptUse[] {
  const library = posix.basename(paths.library);
  const events = unique(['skills/', `${library}/`]).flatMap((containing) =>
    eventsOfKind(db, 'command', { until, containing }),
  );
  return uniqueBy(events, ({ id, conversation }) => `${conversation} ${id}`)
    .filter(({ outcome }) => outcome !== 'denied')
    .flatMap((event) => uniqueBy(usesIn(event, library), ({ dir, via }) => `${via} ${dir}`));
}

function usesIn(event: LocatedEvent<CommandEvent>, library: string): ScriptUse[] {
  const { conversation, project, at, outcome } = event;
  let cwd = event.cwd ?? '.';
  return parseShell(event.command).invocations.flatMap(({ words }) => {
    const program = posix.basename(words[0] ?? '');
    if (program === 'cd') cwd = locate(words[1] ?? '~', cwd);
    const prints = PRINTS.test(program) && outcome !== 'failed' && !words.some((word) => word.startsWith('-i'));
    if (!prints && (isLookingProgram(program) || HANDLES.test(program))) return [];
    return words
      .filter((word) => /[/.]/.test(word) && !word.startsWith('-') && isSkillFile(word) === prints)
      .flatMap((word) => skillFoldersIn(locate(word, cwd), library))
      .map((dir) => ({ name: posix.basename(dir), dir, project, conversation, at, via: prints ? 'read' : 'script' }));
  });
}

function locate(word: string, cwd: string): string {
  const path = word.replace(/^\$\{?HOME\}?/, '~').replace(/^\$\{?CLAUDE_PROJECT_DIR\}?/, '.');
  return /^[/~$]/.test(path) ? posix.normalize(path) : posix.join(cwd, path);
}

/** The folders above a file that may be a skill's: those that lie in `skills`, or in a library or its categories. */
function skillFoldersIn(path: string, library: string): string[] {
  const parts = path.split('/', 32);
  return parts.slice(0, -1).flatMap((_, index) => {
    const isInLibrary = parts.slice(0, index).some((part) => part === 'auto' || part === library);
    return isInLibrary || parts[index - 1] === 'skills' ? parts.slice(0, index + 1).join('/') : [];
  });
}
