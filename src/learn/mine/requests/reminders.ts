import { addTo, compareText } from '../../../common/collections.js';
import { conversationsOf } from '../work/work.js';
import { type Asked, EVERYDAY_TERMS, VERBS } from './clauses.js';
import { termsIn } from './terms.js';

const CAMEL_CASE = /(?<=[a-z])(?=[A-Z])/;
const MIN_CONVERSATIONS = 3;
const MAX_PROMPT = 140;
const MIN_FOLLOW_UP_SHARE = 0.75;
const MIN_OBJECTING_SHARE = 0.4;
const MIN_ACTED_ON_SHARE = 0.6;

/**
 * A correction is worded anew each time, but keeps its subject: a word that hardly ever opens a conversation, and keeps
 * turning up in short objections to finished work, after which the agent changes something.
 */
export function reminders(clauses: Asked[]): Asked[][] {
  const byTerm = new Map<string, Asked[]>();
  for (const clause of clauses) {
    // The subject may be part of an identifier.
    const parts = CAMEL_CASE.test(clause.text) ? termsIn(clause.text.split(CAMEL_CASE).join(' ')) : [];
    for (const term of new Set([...clause.terms, ...parts]))
      if (!VERBS.has(term) && !EVERYDAY_TERMS.has(term)) addTo(byTerm, term, clause);
  }
  const ranked = [...byTerm]
    .map(([term, all]) => ({ term, all, said: all.filter(isFollowUp) }))
    .filter(({ all, said }) => said.length >= MIN_FOLLOW_UP_SHARE * all.length && isReminder(said))
    .sort((a, b) => b.said.length - a.said.length || compareText(a.term, b.term));

  const groups: Asked[][] = [];
  for (const { said } of ranked) {
    const isIn = (group: Asked[]) => (clause: Asked) => group.some(({ work }) => work === clause.work);
    // Another word for the same thing is sometimes said in one breath with the first.
    const host = groups.find((group) => 3 * said.filter(isIn(group)).length >= said.length);
    if (host) host.push(...said.filter((clause) => !host.includes(clause)));
    else groups.push([...said]);
  }
  return groups;
}

function isFollowUp({ work: { episode, previous } }: Asked): boolean {
  return episode.request.length <= MAX_PROMPT && previous !== undefined;
}

function isReminder(said: Asked[]): boolean {
  if (conversationsOf(said) < MIN_CONVERSATIONS) return false;
  const share = (test: (clause: Asked) => boolean): number => said.filter(test).length / said.length;
  return (
    share(({ isCorrective, isChallenge }) => isCorrective || isChallenge) >= MIN_OBJECTING_SHARE &&
    share(({ work }) => work.actions.some(({ file }) => file)) >= MIN_ACTED_ON_SHARE
  );
}
