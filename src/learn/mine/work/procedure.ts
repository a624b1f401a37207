import { addTo, sum, uniqueBy } from '../../../common/collections.js';
import { chanceOf } from './chance.js';
import { typicalCommand } from './typical.js';
import { type Action, didWork, isNotable } from './work.js';

/** The usual steps around something that recurs. */
export interface Procedure {
  /** Commands and sentences, in their usual order. */
  steps: string[];
  commands: string[];
  files: string[];
  /** The steps that are no everyday ones. */
  keys: string[];
}

const NEARBY = 12;
const USUAL_SHARE = 0.5;
const NOTABLE_SHARE = 0.4;
const MAX_STEPS = 8;
const MAX_CHANCE = 0.01;

/** `anchors` has one action from each episode. Steps may be missing or out of order in any one of them. */
export function procedureOf(anchors: Action[], episodes = anchors.length): Procedure {
  const seen = new Map<string, { action: Action; offset: number }[]>();
  for (const anchor of anchors) {
    const steps = anchor.work.actions.filter(
      (action) => didWork(action) && (action.call ? action.role !== 'look' : action.file && isNotable(action)),
    );
    const at = steps.filter(({ index }) => index < anchor.index).length;
    const nearby = steps
      .map((action, index) => ({ action, offset: index - at }))
      .filter(({ offset }) => Math.abs(offset) <= NEARBY)
      .sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset));
    for (const near of uniqueBy(nearby, ({ action }) => action.key)) addTo(seen, near.action.key, near);
  }
  const anchorKeys = new Set(anchors.map(({ key }) => key));
  const usual = [...seen.values()]
    .map((where) => ({
      actions: where.map(({ action }) => action),
      offset: sum(where.map(({ offset }) => offset)) / where.length,
    }))
    .map((step) => ({ ...step, first: step.actions[0] as Action }))
    .filter(({ actions, first }) => {
      const share = isNotable(first) ? NOTABLE_SHARE : USUAL_SHARE;
      if (anchorKeys.has(first.key)) return actions.length >= share * anchors.length;
      return actions.length >= share * episodes && !(isNotable(first) && isByChance(actions, anchors.length));
    })
    .sort((a, b) => Number(isNotable(b.first)) - Number(isNotable(a.first)) || b.actions.length - a.actions.length)
    .slice(0, MAX_STEPS)
    .sort((a, b) => a.offset - b.offset)
    .map(({ actions, first }) => ({ first, command: first.call && typicalCommand(actions) }));
  return {
    steps: usual.map(({ first, command }) => command ?? `Edit ${first.file}`),
    commands: usual.flatMap(({ command }) => command ?? []),
    files: usual.flatMap(({ first }) => first.file ?? []),
    keys: usual.filter(({ first }) => isNotable(first)).map(({ first }) => first.key),
  };
}

/** A step that is taken in many episodes anyway will be near anything now and then. */
function isByChance(actions: Action[], episodes: number): boolean {
  const { key, work } = actions[0] as Action;
  const elsewhere = ((work.totals.byKey.get(key) ?? 0) - actions.length) / Math.max(1, work.totals.working - episodes);
  return episodes > 1 && actions.length < episodes && chanceOf(actions.length, episodes, elsewhere) > MAX_CHANCE;
}
