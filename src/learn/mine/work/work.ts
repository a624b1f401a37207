import { posix } from 'node:path';
import { addTo, groupBy, memoised } from '../../../common/collections.js';
import type { Episode, Outcome, Step } from '../../../common/events.js';
import type { Occurrence } from '../types.js';
import { type Call, callsOf, type Role } from './calls.js';
import { isAgentsFile, isSourceFile, isTestFile, kindOfFile } from './files.js';

/** One thing the agent did, in the form in which it is counted. A command line gives one for each program it runs. */
export interface Action {
  key: string;
  role: Role;
  step: Step;
  outcome: Outcome;
  work: Work;
  /** Its place among the episode's actions. */
  index: number;
  call?: Call;
  /** Relative to the project's root; empty at the root. */
  cwd: string;
  /** For an edit: the file, or `folder/*.ext` in a folder that keeps getting new files of that kind. */
  file?: string;
  /** It followed the instructions of someone else's skill or command. */
  dictated: boolean;
}

export interface Work {
  episode: Episode;
  actions: Action[];
  /** The episodes before and after it in its conversation. */
  previous?: Work;
  next?: Work;
  /** Shared by a project's episodes: how many did anything, and in how many each key is seen. */
  totals: { working: number; byKey: Map<string, number> };
}

/** The built-in skill through which a lesson is nominated. */
export const NOMINATING_SKILL = /^(?:auto:)?remember$/;
const SKIPS_CHECK = /^(?:--no-verify|--admin|--force|--no-gpg-sign|--passWithNoTests|HUSKY=0|SKIP=.*)$/;
const MIN_NEW_FILES = 3;
const MIN_PROVIDED_COMMANDS = 3;

/** `episodes` are one project's, each conversation's in order. Our own skills dictate nothing, or using one would end it. */
export function worksOf(episodes: Episode[], ownSkills: ReadonlySet<string>): Work[] {
  const callsIn = memoised(callsOf);
  const aboutFile = memoised((path: string) => ({ kind: kindOfFile(path), role: roleOfFile(path) }));
  const growing = growingKinds(episodes);
  const works: Work[] = [];
  const totals: Work['totals'] = { working: 0, byKey: new Map() };
  for (const episode of episodes) {
    const last = works.at(-1);
    const work: Work = { episode, actions: [], totals };
    if (last?.episode.conversation === episode.conversation) [work.previous, last.next] = [last, work];
    let dictated = false;
    const add = (step: Step, key: string, role: Role, call?: Call, cwd = '', file?: string): void => {
      const index = work.actions.length;
      work.actions.push({ key, role, step, outcome: step.outcome, work, index, call, cwd, file, dictated });
    };
    for (const step of episode.steps) {
      if (step.outcome === 'denied') continue;
      if (step.kind === 'command') {
        for (const call of callsIn(step.command)) add(step, call.key, call.role, call, cwdOf(step.cwd, call.cd));
      } else if (step.kind === 'edit') {
        const { kind, role } = aboutFile(step.path);
        const file = growing.has(kind) && (step.created || !isSourceFile(step.path)) ? kind : step.path;
        add(step, `edit ${file}`, role, undefined, '', file);
      } else if (step.via !== 'read') {
        const isOurs = step.name.startsWith('auto:') || ownSkills.has(step.name) || NOMINATING_SKILL.test(step.name);
        add(step, `skill ${step.name}`, isOurs ? 'look' : 'routine');
        dictated ||= !isOurs && step.outcome === 'ok';
      }
    }
    const keys = new Set(work.actions.filter(({ role }) => role !== 'look').map(({ key }) => key));
    for (const key of keys) totals.byKey.set(key, (totals.byKey.get(key) ?? 0) + 1);
    totals.working += Number(keys.size > 0);
    works.push(work);
  }
  demoteUsualProviders(works);
  return works;
}

export function didWork({ outcome }: Action): boolean {
  return outcome !== 'failed';
}

/** Getting past a check is not mending what it found, so it is never taught. */
export function skipsCheck({ call }: Action): boolean {
  return call?.written.some((word) => SKIPS_CHECK.test(word)) ?? false;
}

/** A long skill's run holds many steps that it never mentions, so a step is dictated only if it is hardly seen elsewhere. */
export function areDictated(actions: Action[]): boolean {
  const free = actions.filter(({ dictated }) => !dictated);
  return free.length < actions.length && (conversationsOf(free) < 2 || 4 * free.length < actions.length);
}

/** Worth building a pattern around. */
export function isNotable({ role }: Action): boolean {
  return role === 'particular' || role === 'known';
}

/** Key → the last action with that key in each episode, oldest episode first. */
export function lastByKey(works: Work[], isWanted: (action: Action) => boolean): Map<string, Action[]> {
  const byKey = new Map<string, Action[]>();
  for (const { actions } of works) {
    const lasts = new Map(actions.filter(isWanted).map((action) => [action.key, action]));
    for (const [key, action] of lasts) addTo(byKey, key, action);
  }
  return byKey;
}

export function occurrenceIn({ episode }: Work, events: string[], more: Partial<Occurrence> = {}): Occurrence {
  const { id, conversation, project, at } = episode;
  return { episode: id, conversation, project, at, events: [...new Set(events)], ...more };
}

export function conversationsOf(items: Iterable<{ work: Work }>): number {
  const conversations = new Set<string>();
  for (const { work } of items) conversations.add(work.episode.conversation);
  return conversations.size;
}

/** Where everything runs in one container or the like, that makes no single command special. */
function demoteUsualProviders(works: Work[]): void {
  const provided = works.flatMap(({ actions }) => actions.filter(({ call }) => call?.provided));
  for (const actions of groupBy(provided, ({ call }) => call?.provided?.by).values()) {
    const usual = [...groupBy(actions, ({ key }) => key).values()].filter((runs) => conversationsOf(runs) >= 3);
    if (usual.length < MIN_PROVIDED_COMMANDS) continue;
    for (const action of actions) action.role = action.call?.provided?.role ?? action.role;
  }
}

function roleOfFile(path: string): Role {
  if (isAgentsFile(path)) return 'look';
  return isSourceFile(path) || isTestFile(path) ? 'routine' : 'known';
}

function cwdOf(start = '', cd = ''): string {
  if (!start && !cd) return '';
  // The project's root was stored as `.`, whichever folder the shell was in.
  const path = /^[~/]|^\.$/.test(cd) || cd === start ? cd : posix.join(start, cd);
  return path === '.' ? '' : path.replace(/\/$/, '');
}

/** Kinds of file, such as migrations, of which several conversations each made a new one. */
function growingKinds(episodes: Episode[]): Set<string> {
  const makers = new Map<string, Map<string, string>>();
  for (const { steps, conversation } of episodes) {
    for (const step of steps) {
      if (step.kind !== 'edit' || !step.created || !step.path.includes('/')) continue;
      const byFile = makers.get(kindOfFile(step.path)) ?? new Map<string, string>();
      makers.set(kindOfFile(step.path), byFile.set(step.path, conversation));
    }
  }
  return new Set(
    [...makers].filter(([, byFile]) => new Set(byFile.values()).size >= MIN_NEW_FILES).map(([kind]) => kind),
  );
}
