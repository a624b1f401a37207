import { posix } from 'node:path';
import { addTo, commonest, groupBy, sharedCount, unique } from '../../../common/collections.js';
import { wordSet } from '../../../common/text/word-set.js';
import { chanceOf } from '../work/chance.js';
import { type Action, conversationsOf, didWork, isNotable, type Work } from '../work/work.js';
import { type Asked, EVERYDAY_TERMS, VERBS } from './clauses.js';
import { termsIn } from './terms.js';

/** Clauses that ask for the same work, with the action that answered each where one did. */
export interface Linked {
  asked: Map<Asked, Action | undefined>;
  /** The key of the commonest such action. */
  key: string;
}

interface Link {
  term: string;
  key: string;
  answers: Map<Asked, Action>;
  /** The word itself is in the command or the file's name. */
  isEcho: boolean;
}

const MIN_ECHO_SHARE = 0.3;
const MIN_FOLLOWED_SHARE = 0.5;
const MAX_CHANCE = 0.002;
const SHORT_CLAUSE = 5;
const NOT_A_NAME = wordSet('md json yaml yml toml txt sh ts js py index script src gh npm pnpm yarn bun go rm');
const NAMES_ITS_JOB = /^(?:verify|deploy|releas|publish|review|translat|sync|generat|regenerat|restart|document)$/;

/** Groups requests by the work that followed, which is how one request counts together across wordings and languages. */
export function linkToWork(clauses: Asked[], works: Work[]): Linked[] {
  const notable = new Map(works.map((work) => [work, notableActions(work)]));
  const frequency = new Map<string, number>();
  for (const actions of notable.values())
    for (const key of actions.keys()) frequency.set(key, (frequency.get(key) ?? 0) + 1);
  const episodes = works.filter(({ episode }) => episode.request).length;
  const names = new Map<string, Set<string>>();
  const namesOf = (action: Action): Set<string> =>
    names.get(action.key) ?? names.set(action.key, nameTerms(action)).get(action.key) ?? new Set();

  const byTerm = new Map<string, Asked[]>();
  for (const clause of clauses) {
    for (const term of clause.terms) {
      if (!EVERYDAY_TERMS.has(term) && (!VERBS.has(term) || NAMES_ITS_JOB.test(term))) addTo(byTerm, term, clause);
    }
  }
  const links = [...byTerm].flatMap(([term, asked]): Link[] => {
    if (conversationsOf(asked) < 2) return [];
    const echoes = answersTo(asked, (work) =>
      [...(notable.get(work)?.values() ?? [])].filter((action) => namesOf(action).has(term)),
    );
    const echoed = new Map([...echoes.values()].sort((a, b) => a.size - b.size).flatMap((answers) => [...answers]));
    if (conversationsOf(echoed.keys()) >= 2 && countWorks(echoed.keys()) >= MIN_ECHO_SHARE * countWorks(asked)) {
      return [
        { term, key: commonest([...echoed.values()].map(({ key }) => key)) ?? '', answers: echoed, isEcho: true },
      ];
    }
    const short = asked.filter(({ terms }) => terms.length <= SHORT_CLAUSE);
    const tries = countWorks(short);
    const [best] = [
      ...answersTo(short, (work) => [...(notable.get(work)?.values() ?? [])].filter(({ call }) => !call?.isCheck)),
    ]
      .map(([key, answers]) => ({ key, answers, hits: countWorks(answers.keys()) }))
      .filter(
        ({ answers, hits }) =>
          conversationsOf(answers.keys()) >= 2 && hits >= MIN_FOLLOWED_SHARE * tries && 2 * tries >= countWorks(asked),
      )
      .map((link) => ({ ...link, chance: chanceOf(link.hits, tries, (frequency.get(link.key) ?? 0) / episodes) }))
      .sort((a, b) => a.chance - b.chance);
    return best && best.chance <= MAX_CHANCE ? [{ term, key: best.key, answers: best.answers, isEcho: false }] : [];
  });
  return merge([...groupBy(links, ({ key }) => key)].map(([key, same]) => gather(key, same, byTerm)));
}

function notableActions({ actions }: Work): Map<string, Action> {
  return new Map(
    actions.filter((action) => isNotable(action) && didWork(action)).map((action) => [action.key, action]),
  );
}

function nameTerms({ file, key }: Action): Set<string> {
  const name = file?.includes('*') ? posix.basename(posix.dirname(file)) : posix.basename(file ?? key);
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
  const folder = /(?:^|\/)docs?\//.test(file ?? '') ? ['doc'] : [];
  return new Set(
    [
      ...termsIn(name),
      ...termsIn(spaced),
      ...name.toLowerCase().split(/\W+/),
      ...spaced.split(' ').flatMap(termsIn),
      ...folder,
    ].filter((term) => !NOT_A_NAME.has(term)),
  );
}

function answersTo(asked: Asked[], actionsOf: (work: Work) => Action[]): Map<string, Map<Asked, Action>> {
  const answers = new Map<string, Map<Asked, Action>>();
  for (const clause of asked) {
    for (const action of actionsOf(clause.work))
      answers.set(action.key, (answers.get(action.key) ?? new Map()).set(clause, action));
  }
  return answers;
}

/** A request counts too when it was worded like the others and the usual work did not follow. */
function gather(key: string, links: Link[], byTerm: Map<string, Asked[]>): Linked {
  const asked: Linked['asked'] = new Map();
  const echoed = new Set(
    links.filter(({ isEcho }) => isEcho).flatMap(({ answers }) => [...answers.keys()].map(({ work }) => work)),
  );
  for (const { answers, isEcho } of links) {
    // Where the person named the thing, the other words of that prompt are no second way to ask for it.
    for (const [clause, action] of answers) if (isEcho || !echoed.has(clause.work)) asked.set(clause, action);
  }
  const wordings = unique([...asked.keys()].map(({ terms }) => terms.join(' '))).map(
    (terms) => new Set(terms.split(' ')),
  );
  for (const clause of links.flatMap(({ term }) => byTerm.get(term) ?? [])) {
    const terms = new Set(clause.terms);
    const isAlike = (other: Set<string>): boolean =>
      sharedCount(terms, other) >= 0.5 * Math.max(terms.size, other.size);
    if (!asked.has(clause) && (clause.isCorrective || wordings.some(isAlike))) asked.set(clause, undefined);
  }
  return { key, asked };
}

function merge(groups: Linked[]): Linked[] {
  const merged: Linked[] = [];
  for (const group of groups.sort((a, b) => b.asked.size - a.asked.size)) {
    const clauses = [...group.asked.keys()];
    const host = merged.find(({ asked }) => 2 * clauses.filter((clause) => asked.has(clause)).length >= clauses.length);
    if (!host) merged.push(group);
    else for (const [clause, action] of group.asked) host.asked.set(clause, host.asked.get(clause) ?? action);
  }
  return merged;
}

function countWorks(clauses: Iterable<Asked>): number {
  return new Set(Array.from(clauses, ({ work }) => work)).size;
}
