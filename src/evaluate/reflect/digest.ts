import type { Episode, Step } from '../../common/events.js';
import { counted, cut, oneLine } from '../../common/text/cut.js';

export interface DigestOptions {
  /** Ids of the episodes that must be shown. */
  focus?: ReadonlySet<string>;
  maxBytes: number;
  scrub(text: string): string;
}

const MAX_STEPS = 24;
/** What follows a failure is where its cure is. */
const STEPS_AFTER = 3;

/** Episodes as a model reads them, numbered from 1. When they do not all fit, the uneventful ones are left out. */
export function digestOf(episodes: Episode[], { focus = new Set(), maxBytes, scrub }: DigestOptions): string {
  const weightOf = ({ id, steps }: Episode, index: number): number =>
    // The request after an episode is where the person corrects it.
    (focus.has(id) ? 8 : focus.has(episodes[index - 1]?.id ?? '') ? 4 : 0) +
    (steps.some(({ kind }) => kind === 'skill') ? 2 : 0) +
    (steps.some(({ outcome }) => outcome === 'failed') ? 1 : 0);
  const ranked = episodes
    .map((episode, index) => ({ episode, index, weight: weightOf(episode, index) }))
    .sort((a, b) => b.weight - a.weight);

  const shown = new Map<number, string>();
  let room = maxBytes;
  for (const { episode, index } of ranked) {
    const text = scrub(describeEpisode(episode, index + 1));
    if (shown.size > 0 && Buffer.byteLength(text) > room) continue;
    shown.set(index, text);
    room -= Buffer.byteLength(text);
  }
  const left = episodes.length - shown.size;
  return [
    ...episodes.flatMap((_, index) => shown.get(index) ?? []),
    ...(left > 0 ? [`(${counted(left, 'episode')} left out)`] : []),
  ].join('\n');
}

function describeEpisode({ request, topic, steps, reply }: Episode, number: number): string {
  const opening = request ? `typed: ${quoted(request, 500)}` : topic && `follows a plan: ${quoted(topic, 120)}`;
  return [`episode ${number}`, opening, ...stepLines(steps), reply && `reply: ${quoted(reply, 280)}`]
    .filter(Boolean)
    .join('\n  ');
}

function stepLines(steps: Step[]): string[] {
  const isEventful = (step: Step): boolean => step.kind === 'skill' || step.outcome === 'failed';
  const weightOf = (step: Step, index: number): number =>
    step.kind === 'skill'
      ? 3
      : steps.slice(Math.max(0, index - STEPS_AFTER), index + 1).some(isEventful)
        ? 2
        : step.kind === 'command'
          ? 1
          : 0;
  const lines = steps
    .map((step, index) => ({ line: describeStep(step), index, weight: weightOf(step, index) }))
    .filter(({ line }, index, all) => line !== all[index - 1]?.line);
  const kept = lines
    .toSorted((a, b) => b.weight - a.weight || b.index - a.index)
    .slice(0, MAX_STEPS)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
  return kept.length < lines.length ? [...kept, `(${counted(lines.length - kept.length, 'step')} left out)`] : kept;
}

function describeStep(step: Step): string {
  const what =
    step.kind === 'command'
      ? `\`${cut(oneLine(step.command), 160)}\`${step.cwd ? ` in ${step.cwd}` : ''}`
      : step.kind === 'edit'
        ? `edit ${step.path}`
        : `${step.via === 'typed' ? 'the person loads' : 'load'} skill ${step.name}`;
  const output = step.output ? ` → output: ${quoted(step.output, step.outcome === 'ok' ? 60 : 160)}` : '';
  return `${step.outcome} ${what}${output}`;
}

function quoted(text: string, limit: number): string {
  return JSON.stringify(cut(oneLine(text), limit));
}
