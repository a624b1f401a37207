import { groupBy, sum, tally, unique } from '../../../common/collections.js';
import { type Found, found } from '../pattern.js';
import { type Action, didWork, occurrenceIn, type Work } from '../work/work.js';

const MIN_CONVERSATIONS = 3;
const KEPT_SHARE = 0.55;
const MIN_CHAIN = 3;

/** Installed skills that the person keeps calling one after another. The order is what no skill holds. */
export function skillChains(works: Work[]): Found[] {
  // A skill that another one called is part of that one.
  const isByHand = (action: Action): boolean =>
    action.step.kind === 'skill' &&
    action.role !== 'look' &&
    didWork(action) &&
    !action.step.bySubagent &&
    (action.index === 0 || !action.work.episode.request.startsWith('/'));
  const calls = works.flatMap(({ actions }) => actions.filter(isByHand));
  let runs = [...groupBy(calls, ({ work }) => work.episode.conversation).values()].filter(
    (run) => unique(run.map(({ key }) => key)).length > 1,
  );
  const chain: string[] = [];
  for (;;) {
    const [[key, count] = ['', 0]] = tally(
      runs.flatMap((run) => unique(run.map((call) => call.key)).filter((each) => !chain.includes(each))),
    );
    if (count < MIN_CONVERSATIONS || (chain.length > 1 && count < KEPT_SHARE * runs.length)) break;
    chain.push(key);
    if (chain.length <= 2) runs = runs.filter((run) => run.some((call) => call.key === key));
  }
  if (chain.length < 2) return [];

  const placeOf = (key: string): number => {
    const places = runs
      .map((run) => run.findIndex((call) => call.key === key) / run.length)
      .filter((place) => place >= 0);
    return sum(places) / places.length;
  };
  const names = chain.sort((a, b) => placeOf(a) - placeOf(b)).map((key) => key.replace('skill ', '/'));
  const occurrences = runs
    .map((run) => run.filter(({ key }) => chain.includes(key)))
    .map((run) =>
      occurrenceIn(
        (run[0] as Action).work,
        run.map(({ step }) => step.id),
      ),
    );
  return [
    found({
      kind: 'workflow',
      title: `Chain the skills ${names.join(' → ')}`,
      steps: names.map((name) => `Use the skill ${name}`),
      lesson: `The person runs these skills in this order: ${names.join(', then ')}.`,
      chain: names,
      occurrences,
      keys: chain,
      saves: names.length < MIN_CHAIN ? 1.5 : names.length,
    }),
  ];
}
