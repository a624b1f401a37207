import { unique, uniqueBy } from '../../common/collections.js';
import { withoutPrivateText } from '../../common/redact/private-text.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';
import { plainWords } from '../../common/text/plain-words.js';
import { recoveryFrom } from '../mine/pitfalls/cures.js';
import type { CandidateKind } from '../mine/types.js';
import { typicalCommand } from '../mine/work/typical.js';
import { type Action, didWork, skipsCheck } from '../mine/work/work.js';
import type { Entry } from './backlog.js';
import { errorOf } from './digest.js';
import { tellingTerms } from './marks.js';
import type { Answer, Batch } from './request.js';
import type { SightedStep, Sighting } from './sighting.js';

export interface Dropped {
  name: string;
  /** Its label in the request. */
  episode: string;
  reason: string;
  /** It says something of the episode that is not so, rather than something of no use. */
  isFalse: boolean;
}

type Citation = Answer['patterns'][number]['sightings'][number];
type Shown = Omit<Sighting, 'pattern' | 'kind' | 'name' | 'joins'>;
type Refusal = Pick<Dropped, 'reason' | 'isFalse'>;

const NAME = 100;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;

/** Holds each citation against its episode. */
export function checkAnswer({ patterns }: Answer, batch: Batch): { kept: Sighting[]; dropped: Dropped[] } {
  const kept: Sighting[] = [];
  const dropped: Dropped[] = [];
  for (const named of patterns) {
    const name = cut(oneLine(withoutPrivateText(named.name).replace(/\p{C}/gu, ' ')), NAME);
    const known =
      batch.known.get(named.known?.trim().toLowerCase() ?? '') ??
      [...batch.known.values()].find((each) => each.kind === named.kind && plainWords(each.name) === plainWords(name));
    const kind = known?.kind ?? named.kind;
    const pattern = known?.pattern ?? digest(`${kind} ${known?.joins ?? plainWords(name)}`);
    for (const citation of named.sightings) {
      const entry = batch.episodes.get(citation.episode.trim().toLowerCase());
      const shown = entry ? check(kind, citation, entry) : untrue('no such episode was in the request');
      if ('reason' in shown) dropped.push({ name, episode: cut(oneLine(citation.episode), 20), ...shown });
      else kept.push({ pattern, kind, name: name || (known?.name ?? ''), joins: known?.joins, ...shown });
    }
  }
  return { kept: uniqueBy(kept, ({ pattern, episode }) => `${pattern} ${episode}`), dropped };
}

function check(kind: CandidateKind, { quote = '', steps = [] }: Citation, entry: Entry): Shown | Refusal {
  const actions = unique(steps)
    .sort((a, b) => a - b)
    .flatMap((number) => entry.actions[number - 1] ?? []);
  if (actions.length < unique(steps).length) return untrue('it cites a step that the episode does not have');
  if (kind === 'pitfall') return pitfall(actions, entry);

  const sentence = plainWords(quote) ? sentenceWith(quote, entry.typed) : undefined;
  if (plainWords(quote) && !sentence) return untrue('the person did not type the quoted words');
  const worked = actions.filter((action) => didWork(action) && !skipsCheck(action));
  if (kind === 'workflow') {
    return worked.length > 0
      ? { ...restingOn(entry, worked), quote: sentence }
      : useless('it cites no step that worked');
  }
  if (!sentence) return useless('it quotes nothing');
  const { id, steps: work } = entry.work.episode;
  if (kind === 'request' && work.length === 0) return useless('no work followed the request');
  const shown = restingOn(entry, worked);
  return { ...shown, events: unique([id, ...shown.events]), quote: sentence, terms: tellingTerms(quote) };
}

/** What follows a failure is often not its cure, so a cure stands only if the steps after it bear it out. */
function pitfall(actions: Action[], entry: Entry): Shown | Refusal {
  const failed = actions.find((action) => !didWork(action));
  if (!failed) return untrue('none of the cited steps failed');
  const after = actions.filter((action) => action.index > failed.index && didWork(action));
  const { cures, by, steps: stepsToPass = 0 } = recoveryFrom(failed);
  const edit = after.find(({ file, index }) => file && by === 'editing' && index - failed.index < stepsToPass);
  const cure =
    cures.find(({ action }) => after.includes(action)) ??
    (edit && { action: edit, how: 'first' as const, steps: stepsToPass });
  const shown = restingOn(entry, cure ? [cure.action] : []);
  return {
    ...shown,
    events: [failed.step.id, ...shown.events],
    until: Math.max(shown.until, failed.step.at),
    terms: tellingTerms(errorOf(failed)),
    failure: { command: typicalCommand([failed]), error: errorOf(failed), how: cure?.how },
    stepsToCure: cure?.steps,
  };
}

function restingOn({ work: { episode } }: Entry, actions: Action[]): Shown {
  return {
    episode: episode.id,
    conversation: episode.conversation,
    at: episode.at,
    until: Math.max(episode.at, ...actions.map(({ step }) => step.at)),
    events: unique(actions.map(({ step }) => step.id)),
    terms: [],
    steps: actions.map(sightedStep),
  };
}

function sightedStep(action: Action): SightedStep {
  const { key, call, file, role, step } = action;
  const text = step.kind === 'skill' ? step.name : (file ?? typicalCommand([action]));
  return { key, text, type: step.kind, isEveryday: call !== undefined && role === 'routine' };
}

/** The whole sentences that hold a quote, as typed: "force push" is not what "never force push" says. */
function sentenceWith(quote: string, typed: string): string | undefined {
  const sentences = typed.split(SENTENCE_END).filter(plainWords);
  const plain = sentences.map(plainWords);
  const whole = plain.join(' ');
  const parts = quote.split(/…|\.{3}/).map(plainWords);
  if (!parts.every((part) => whole.includes(part))) return undefined;
  const longest = parts.reduce((a, b) => (b.length > a.length ? b : a));
  const from = whole.indexOf(longest);
  let end = -1;
  const holding = sentences.filter((_, index) => {
    const start = end + 1;
    end = start + (plain[index]?.length ?? 0);
    return start < from + longest.length && end > from;
  });
  return oneLine(holding.join(' '));
}

function untrue(reason: string): Refusal {
  return { reason, isFalse: true };
}

function useless(reason: string): Refusal {
  return { reason, isFalse: false };
}
