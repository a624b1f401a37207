import { commonest, groupBy, sum, unique, uniqueBy } from '../../common/collections.js';
import { cut } from '../../common/text/cut.js';
import { code, countConversations, type Found, found, listed } from '../mine/pattern.js';
import { errorAndNeedle } from '../mine/pitfalls/needle.js';
import { wordingsOf } from '../mine/requests/clauses.js';
import type { CandidateKind, Failure, Occurrence } from '../mine/types.js';
import type { Group } from './groups.js';
import type { Placed, SightedStep } from './sighting.js';

type Telling = Pick<Found, 'saves'> & Partial<Found>;

const USUAL_SHARE = 0.4;
const MIN_CONVERSATIONS = 2;
const ERROR_IN_TITLE = 90;
const MAX_PHRASES = 5;
const QUOTES_IN_STEPS = 3;
const QUOTE_IN_LESSON = 160;

/** A pattern told in the words and steps of its sightings. Only its title is the model's. */
export function describe({ project, latest: { kind, name } }: Group, sightings: Placed[]): Found {
  const usual = usualSteps(sightings, kind === 'pitfall' ? 0 : USUAL_SHARE);
  const quotes = sightings.flatMap(({ quote }) => quote ?? []);
  const usualWordings = wordingsOf(quotes);
  // A correction may come as a question or an aside, which would be no way to ask for a job.
  const phrases =
    kind === 'correction' ? unique([...usualWordings, ...quotes.toReversed()]).slice(0, MAX_PHRASES) : usualWordings;
  const said = phrases.slice(0, QUOTES_IN_STEPS).map((phrase) => `You said: "${cut(phrase, QUOTE_IN_LESSON)}"`);
  const telling =
    kind === 'pitfall'
      ? pitfall(sightings, usual)
      : kind === 'workflow'
        ? workflow(usual)
        : asked(kind, phrases, usual);
  return found({
    kind,
    title: name || (said[0] ?? whatIsDone(usual)),
    project: project || null,
    steps: [...usual.map(stepText), ...said],
    commands: textsOf(usual, 'command'),
    files: textsOf(usual, 'edit'),
    phrases,
    occurrences: sightings.map(occurrenceOf),
    foundBy: 'survey',
    ...telling,
  });
}

export function occurrenceOf({ episode, conversation, project, at, events, quote, stepsToCure }: Placed): Occurrence {
  return { episode, conversation, project, at, events, quote, stepsToCure };
}

function asked(kind: CandidateKind, phrases: string[], usual: SightedStep[]): Telling {
  if (kind === 'request') return { saves: 2 + Math.min(usual.length, 4) / 2 };
  const said = phrases.slice(0, 2).map((phrase) => `"${cut(phrase, QUOTE_IN_LESSON)}"`);
  return { lesson: `The person keeps having to say such things as ${listed(said)}.`, saves: 4 };
}

function workflow(usual: SightedStep[]): Telling {
  const own = usual.filter(({ isEveryday }) => !isEveryday);
  const isProcedure = own.length > 1 || own.some(({ type }) => type === 'command');
  return {
    saves: 1 + Math.min(own.length, 4) / 2,
    objection: isProcedure ? undefined : 'Its sightings share too few steps to make a procedure.',
  };
}

function pitfall(sightings: Placed[], [cure]: SightedStep[]): Telling {
  const failures = sightings.flatMap(({ failure }) => failure ?? []);
  const command = commonest(failures.map((each) => each.command).reverse()) ?? '';
  const failure: Failure = { tool: 'command', command, ...errorAndNeedle(failures.map(({ error }) => error)) };
  const fails = `${code(command)} fails with "${cut(failure.error, ERROR_IN_TITLE)}"`;
  if (!cure) return { title: fails, failure, saves: 1, objection: 'No one cure has worked in two conversations.' };

  const cured = sightings.filter(({ steps }) => steps.some(({ key }) => key === cure.key));
  const how = commonest(cured.flatMap((sighting) => sighting.failure?.how ?? [])) ?? 'first';
  if (cure.type === 'command') failure.cure = { how, commands: [cure.text], conversations: countConversations(cured) };
  const advice = `${whatIsDone([cure])}${how === 'instead' ? ' instead' : ', then try again'}`;
  return {
    title: `${fails}: ${advice}`,
    lesson: `When ${fails}, ${advice}.`,
    failure,
    commands: textsOf([cure], 'command'),
    files: textsOf([cure], 'edit'),
    saves: 2,
  };
}

/** Steps that several conversations took: in their usual order or, with no share to meet, commonest first. */
function usualSteps(sightings: Placed[], share: number): SightedStep[] {
  const taken = sightings.flatMap((sighting) =>
    uniqueBy(sighting.steps, ({ key }) => key).map((step, index, all) => ({
      step,
      sighting,
      place: (index + 0.5) / all.length,
    })),
  );
  return [...groupBy(taken, ({ step }) => step.key).values()]
    .filter((same) => same.length >= share * sightings.length)
    .filter((same) => countConversations(same.map(({ sighting }) => sighting)) >= MIN_CONVERSATIONS)
    .map((same) => {
      const text = commonest(same.map(({ step }) => step.text).reverse());
      const order = share > 0 ? sum(same.map(({ place }) => place)) / same.length : -same.length;
      return { step: same.find(({ step }) => step.text === text)?.step as SightedStep, order };
    })
    .sort((a, b) => a.order - b.order)
    .map(({ step }) => step);
}

function whatIsDone(steps: SightedStep[]): string {
  const part = (verb: string, type: SightedStep['type']): string | [] => {
    const texts = textsOf(steps, type).slice(0, 3);
    return texts.length > 0 ? `${verb} ${listed(texts.map(code))}` : [];
  };
  return [part('update', 'edit'), part('run', 'command'), part('use the skill', 'skill')].flat().join('; ');
}

function stepText({ type, text }: SightedStep): string {
  return type === 'command' ? text : `${type === 'edit' ? 'Edit' : 'Use the skill'} ${text}`;
}

function textsOf(steps: SightedStep[], type: SightedStep['type']): string[] {
  return steps.flatMap((step) => (step.type === type ? step.text : []));
}
