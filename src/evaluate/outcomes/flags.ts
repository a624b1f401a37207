import { commonest, groupBy, uniqueBy } from '../../common/collections.js';
import type { Lesson, Sighting } from '../../common/lesson.js';
import { code } from '../../common/markdown.js';
import { counted } from '../../common/text/cut.js';
import type { Stock } from '../../curate/stock.js';
import { runsPlugin } from '../../hooks/ledger.js';
import type { LibrarySkill } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { listJournal } from '../../store/journal.js';
import { observedExtents, type Use } from '../../store/outcomes.js';
import { lessonsBySkill, type OutcomeHistory } from './history.js';

export interface Flag {
  /**
   * `not-loaded`: its situation comes up and it is not loaded. `misloaded`: it is loaded, and none of its work follows.
   * `broken`: a command of its now fails while something else works.
   */
  kind: 'not-loaded' | 'misloaded' | 'broken';
  skill: string;
  /** One sentence for the person, with the sample size. */
  summary: string;
  /** For `broken`: the lesson's command, and what works in its place. */
  command?: string;
  instead?: string;
  /** One for each conversation that shows it, oldest first. */
  evidence: Pick<Sighting, 'conversation' | 'at'>[];
}

export interface BrokenCommand {
  lesson: Lesson;
  skill: string;
  command: string;
  instead: string;
  evidence: Flag['evidence'];
}

/** Once could be a slip in one checkout. */
const CONVERSATIONS_TO_BREAK = 2;
const CONVERSATIONS_TO_FLAG = 3;
const LOADS = new Set(['tool', 'typed', 'read']);

/** What is wrong with the published skills, `broken` first. */
export function flagsOf(context: Context, history: OutcomeHistory, stock: Stock): Flag[] {
  const { db, paths } = context;
  const broken = uniqueBy(brokenCommands(history), ({ skill, command }) => `${skill} ${command}`).map(
    ({ lesson: _, ...one }): Flag => {
      const where = counted(one.evidence.length, 'conversation');
      const summary = `${code(one.command)} has failed in its last ${where}, and ${code(one.instead)} worked in its place.`;
      return { kind: 'broken', summary, ...one };
    },
  );
  const rewrites = listJournal(db, paths.library).filter(
    ({ kind, undone, at }) => (kind === 'revise' || kind === 'merge') && !undone && at <= context.now(),
  );
  const observed = observedExtents(db, paths.library);
  const stated = lessonsBySkill(history);
  const loading = stock.skills.flatMap((skill) => {
    const lessons = stated.get(skill.name);
    // A skill of lessons is told by the hooks, so nobody needs to load it.
    if (!lessons || skill.kind === 'lessons' || !skill.record?.publishedAt) return [];
    // What went wrong with an older text is not held against it.
    const since = rewrites.findLast(({ skills }) => skills.includes(skill.name))?.at ?? 0;
    const loads = loadsOf(skill, stock);
    const chosen = loads.filter(
      ({ via, at, conversation }) => via === 'tool' && at > since && observed.has(conversation),
    );
    return [
      ...notLoaded(skill, situationsOf(skill, lessons, history, since), loads),
      ...misloaded(skill.name, chosen, lessons, history),
    ];
  });
  return [...broken, ...loading];
}

/** The published commands that have not worked since they began to fail, where one other worked in their place. */
export function brokenCommands({ lessons, lines, observationsOf }: OutcomeHistory): BrokenCommand[] {
  return lessons.flatMap((lesson) =>
    [...groupBy(observationsOf(lesson.id, 'replaced'), ({ index = 0 }) => index)].flatMap(([index, all]) => {
      const [line, command] = [lines.get(lesson.id), lesson.commands[index]];
      // A patch or the person may have taken it out.
      if (!line || !command || !(lesson.kind === 'request' ? line.skill.body : line.text).includes(command)) return [];
      const worked = observationsOf(lesson.id, 'ran').findLast((one) => one.index === index)?.at ?? 0;
      const since = all.filter(({ at }) => at > worked);
      const instead = commonest(since.map((one) => one.instead)) ?? '';
      const evidence = since
        .filter((one) => one.instead === instead)
        .map(({ conversation, at }) => ({ conversation, at }));
      return evidence.length < CONVERSATIONS_TO_BREAK
        ? []
        : { lesson, skill: line.skill.name, command, instead, evidence };
    }),
  );
}

/** One for each conversation, since the skill was published. */
export function loadsOf(skill: LibrarySkill, stock: Stock): Use[] {
  const since = skill.record?.publishedAt ?? 0;
  return firstInEach(stock.usesOf(skill).filter(({ via, at }) => LOADS.has(via) && at > since));
}

/** Its first showing in each conversation that could load it. A job's situation is not a pitfall on its way. */
export function situationsOf(skill: LibrarySkill, lessons: Lesson[], history: OutcomeHistory, since = 0): Sighting[] {
  const from = Math.max(since, skill.record?.publishedAt ?? 0);
  const couldLoad = ({ conversation }: Sighting): boolean => {
    const one = history.conversationOf(conversation);
    return one !== undefined && runsPlugin(one) && one.startedAt > from;
  };
  const kinds = groupBy(lessons, ({ kind }) => kind);
  const leading = (skill.kind !== 'lessons' && (kinds.get('request') ?? kinds.get('workflow'))) || lessons;
  const sightings = leading.flatMap(({ evidence }) => evidence).filter(couldLoad);
  return firstInEach(sightings.sort((a, b) => a.at - b.at));
}

export function firstInEach<Item extends { conversation: string }>(items: Item[]): Item[] {
  return uniqueBy(items, ({ conversation }) => conversation);
}

function notLoaded({ name, hidden }: LibrarySkill, situations: Sighting[], loads: Use[]): Flag[] {
  const loadedIn = new Set(loads.map(({ conversation }) => conversation));
  const missed = situations.filter(({ conversation }) => !loadedIn.has(conversation));
  if (hidden || missed.length < CONVERSATIONS_TO_FLAG || 2 * missed.length <= situations.length) return [];
  const summary = `It was not loaded in ${missed.length} of the ${counted(situations.length, 'conversation')} in which its situation came up.`;
  return [{ kind: 'not-loaded', skill: name, summary, evidence: missed }];
}

function misloaded(skill: string, chosen: Use[], lessons: Lesson[], history: OutcomeHistory): Flag[] {
  const work = lessons.flatMap(({ id, evidence }) => [
    ...evidence,
    ...history.observationsOf(id, 'ran'),
    ...history.observationsOf(id, 'edited'),
  ]);
  const atWork = new Set(work.map(({ conversation }) => conversation));
  const idle = chosen.filter(({ conversation }) => !atWork.has(conversation));
  if (idle.length < CONVERSATIONS_TO_FLAG || 2 * idle.length < chosen.length) return [];
  const summary = `None of its work followed in ${idle.length} of the ${counted(chosen.length, 'conversation')} in which the agent loaded it.`;
  return [{ kind: 'misloaded', skill, summary, evidence: idle }];
}
