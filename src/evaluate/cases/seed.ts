import { sharedCount, sum, tally, unique, uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { namingWords, shownCalls } from '../../common/shell/calls.js';
import { termsOf } from '../../common/similarity/terms.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';
import { episodesIn } from '../../logs/episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import type { Case } from './case.js';
import { writeCase } from './folder.js';

export interface Origin {
  skill: string;
  project?: string | null;
  /** What the person typed in the episodes that the skill came from. */
  prompts: string[];
  /** What they typed when they wanted something else. */
  otherPrompts: string[];
  /** What the skill's writer was shown; by default, all of `prompts`. A prompt in it cannot validate the skill. */
  seen?: string;
}

interface Prompt {
  text: string;
  terms: Set<string>;
}

const ROUTE_CASES = 6;
const HELD_BACK = 2;
const NEAR_MISSES = 4;
const MAX_CHARACTERS = 500;
const RECENT_PROMPTS = 300;
// Another episode's prompt that holds this much of one of the skill's own may well ask for the same job.
const SAME_REQUEST_SHARE = 0.6;
const TOPIC_SHARE = 1 / 3;
const SAME_TOPIC_OVERLAP = 0.3;
const RECOGNISABLE_CHARACTERS = 40;

const RECENT_CONVERSATIONS = 100;
/** A step that is this much likelier in a job's episodes than in others is part of the job. */
const TELLING_RATIO = 2;

/** Gives a new skill route cases: the most typical prompts that it came from, and near misses that must not load it. */
export function seedRouteCases(context: Context, { skill, project, prompts, otherPrompts, seen }: Origin): Case[] {
  const own = onTopic(usable(prompts.slice(-RECENT_PROMPTS), skill), skill);
  const byLikeness = (candidates: Prompt[]): (Prompt & { likeness: number })[] =>
    candidates
      .map((one) => ({ ...one, likeness: sum(own.map((other) => (other === one ? 0 : overlap(one, other)))) }))
      .sort((a, b) => b.likeness - a.likeness);
  const named = new Set(termsOf(skill));
  const isSameRequest = (one: Prompt): boolean =>
    (named.size > 0 && sharedCount(named, one.terms) === named.size) ||
    own.some(({ terms }) => sharedCount(terms, one.terms) >= SAME_REQUEST_SHARE * Math.min(terms.size, one.terms.size));
  const nearMisses = byLikeness(usable(otherPrompts, skill).filter((one) => !isSameRequest(one)));

  const evidence = oneLine(seen ?? prompts.join(' '));
  const wasSeen = (prompt: string): boolean => evidence.includes(prompt.slice(0, RECOGNISABLE_CHARACTERS));
  const typical = byLikeness(own).map(({ text }) => text);
  // With so few cases, chance alone would often leave validation without any.
  const heldBack = typical
    .slice(1)
    .filter((text) => !wasSeen(text))
    .slice(0, HELD_BACK);
  const shown = typical.filter((text) => !heldBack.includes(text)).slice(0, ROUTE_CASES - heldBack.length);
  const common = (label: string, prompt: string): Parameters<typeof writeCase>[1] => ({
    id: `${skill}-${label}-${promptMark(prompt)}`,
    kind: 'route',
    skill,
    project: project ?? undefined,
    split: wasSeen(prompt) ? 'development' : undefined,
    prompt,
  });
  return [
    ...[...shown, ...heldBack].map((text) => ({
      ...common('loads', text),
      split: heldBack.includes(text) ? 'validation' : 'development',
      expected_route: { primary: skill },
    })),
    ...nearMisses
      .filter(({ likeness }) => likeness > 0)
      .slice(0, NEAR_MISSES)
      .map(({ text }) => ({ ...common('near-miss', text), must_not_select: [skill] })),
  ].map((file) => writeCase(context, file));
}

/** What the id of a seeded case ends in, by which it is found again even after an edit. */
export function promptMark(typed: string): string {
  return digest(asCasePrompt(typed), 6);
}

function asCasePrompt(typed: string): string {
  return cut(oneLine(typed), MAX_CHARACTERS);
}

/** A prompt of one word is an answer such as "yes", unless the word is in the skill's name. */
function usable(texts: string[], skill: string): Prompt[] {
  const named = new Set(termsOf(skill));
  const prompts = texts
    .map(asCasePrompt)
    .map((text) => ({ text, terms: new Set(termsOf(text)) }))
    .filter(({ terms }) => terms.size > 1 || sharedCount(terms, named) > 0);
  return uniqueBy(prompts, ({ terms }) => [...terms].sort().join(' '));
}

/**
 * Leaves out a prompt that asked for something else and merely led to the job, since no router could be blamed for it.
 * One that fits has a word of the name or of many of the others, or, in a rarer language, resembles one other.
 */
function onTopic(prompts: Prompt[], skill: string): Prompt[] {
  const common = tally(prompts.flatMap(({ terms }) => [...terms])).filter(
    ([, count]) => count >= TOPIC_SHARE * prompts.length,
  );
  const topic = new Set([...termsOf(skill), ...common.map(([term]) => term)]);
  return prompts.filter(
    (one) =>
      sharedCount(one.terms, topic) > 0 ||
      prompts.some((other) => other !== one && overlap(one, other) >= SAME_TOPIC_OVERLAP),
  );
}

function overlap(a: Prompt, b: Prompt): number {
  return sharedCount(a.terms, b.terms) / Math.sqrt(a.terms.size * b.terms.size);
}

/**
 * Requests that were for something else than a job, as their work shows. A prompt that merely lies outside the job's
 * episodes is no such proof: the miner misses some, and a follow-up in the same conversation is often the same job.
 */
export function requestsForOtherWork(context: Context, job: Episode[], project: string | null): string[] {
  const involved = new Set(job.map(({ conversation }) => conversation));
  const others = episodesIn(
    context,
    conversationsInScope(context, { forModel: true })
      .filter((one) => !involved.has(one.id) && (project === null || one.project === project))
      .slice(-RECENT_CONVERSATIONS),
  ).map((episode) => ({ request: episode.request, steps: stepNames(episode) }));
  const elsewhere = new Map(tally(others.flatMap(({ steps }) => steps)));
  const telling = new Set(
    tally(job.flatMap(stepNames))
      // What most work does, such as `git status`, tells nothing.
      .filter(
        ([name, count]) =>
          count > 1 && count / job.length >= (TELLING_RATIO * (elsewhere.get(name) ?? 0)) / others.length,
      )
      .map(([name]) => name),
  );
  return others
    .filter(
      ({ request, steps }) => !request.startsWith('/') && steps.length > 0 && !steps.some((one) => telling.has(one)),
    )
    .map(({ request }) => request);
}

function stepNames({ steps }: Episode): string[] {
  return unique(
    steps.flatMap((step) => {
      if (step.kind !== 'command') return step.kind === 'edit' ? step.path : `/${step.name}`;
      return (shownCalls(step.command) ?? []).map(({ words }) => words.slice(0, namingWords(words)).join(' '));
    }),
  );
}
