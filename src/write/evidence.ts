import { uniqueBy } from '../collections.js';
import type { Candidate, Episode, Job, Occurrence, Step } from '../mine/types.js';
import { counted, cut, oneLine } from '../text/cut.js';
import { isoDate } from '../time.js';

/** Sent twice, with the draft request and with the review, which together stay under 24 KB. */
const MAX_BYTES = 6500;
const EXAMPLES_EACH = 2;
const MAX_STEPS = 10;

export interface Evidence {
  text: string;
  /** Those that had room in it. */
  candidates: Candidate[];
}

export interface Sources {
  /** Only episodes that may be sent. */
  episodes: ReadonlyMap<string, Episode>;
  /** Takes out whatever must not leave the machine. */
  scrub(text: string): string;
}

/** What a model is shown of a job: each candidate in brief, then as many of their latest examples as fit. */
export function evidenceFor(job: Job, { episodes, scrub }: Sources): Evidence {
  const heading = `kind: ${job.kind}\nproject: ${job.project === null ? 'any' : job.project || 'unknown'}`;
  let room = MAX_BYTES - Buffer.byteLength(heading);
  const fits = (text: string): boolean => {
    const bytes = Buffer.byteLength(text) + 2;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  };

  const parts: { candidate: Candidate; texts: string[]; examples: string[] }[] = [];
  const shown = new Set<string>();
  const addExample = ({ texts, examples }: (typeof parts)[number]): void => {
    const example = examples.shift();
    if (example && !shown.has(example) && fits(example)) texts.push(example);
    if (example) shown.add(example);
  };
  const add = (candidates: Candidate[]): void => {
    const before = parts.length;
    for (const candidate of candidates) {
      const sendable = candidate.occurrences.filter(({ episode }) => episodes.has(episode));
      // The miner's summary may quote any occurrence, so it is left out unless all of them may be sent.
      const isWhole = sendable.length === candidate.occurrences.length;
      const summary = scrub(summarise(candidate, isWhole));
      const examples = bestFirst(sendable, episodes).map((one) => scrub(example(one, episodes)));
      if (sendable.length > 0 && fits(summary)) parts.push({ candidate, texts: [summary], examples });
    }
    for (const part of parts.slice(before)) addExample(part);
  };
  add(job.candidates.filter((candidate) => candidate.ready));
  add(job.candidates.filter((candidate) => !candidate.ready));
  for (const part of parts) addExample(part);

  return {
    text: [heading, ...parts.map(({ texts }) => texts.join('\n'))].join('\n\n'),
    candidates: parts.map(({ candidate }) => candidate),
  };
}

function summarise(candidate: Candidate, isWhole: boolean): string {
  const { kind, title, lesson, phrases, commands, files, failure, wantedName, occurrences } = candidate;
  const count = `${counted(occurrences.length, 'time')} in ${counted(candidate.conversations, 'conversation')}`;
  if (!isWhole) return `## ${kind}, ${count}`;
  const quotes = uniqueBy(occurrences.flatMap(({ quote }) => quote ?? []).reverse(), (quote) => quote.toLowerCase());
  return [
    `## ${kind}, ${count}: ${brief(title, 120)}`,
    field('wanted name', wantedName),
    field('suggested lesson', lesson && brief(lesson, 240)),
    field('asked as', phrases.slice(0, 6).map(quoted).join(', ')),
    field('typed', kind === 'correction' ? quotes.slice(0, 4).map(quoted).join(', ') : ''),
    field('usual commands', commands.slice(0, MAX_STEPS).map(code).join(', ')),
    field('files changed', files.slice(0, 8).map(code).join(', ')),
    field('error', failure && code(failure.error)),
    field('cure', failure?.cure && `${failure.cure.commands.map(code).join(', ')} (run ${failure.cure.how})`),
  ]
    .filter(Boolean)
    .join('\n');
}

/** The latest that ended well come first, each from a conversation of its own. */
function bestFirst(occurrences: Occurrence[], episodes: Sources['episodes']): Occurrence[] {
  const endedWell = ({ episode, events, stepsToCure }: Occurrence): number => {
    const last = episodes.get(episode)?.steps.findLast((step) => events.includes(step.id));
    return Number(stepsToCure !== undefined || last?.outcome === 'ok');
  };
  const ranked = occurrences.toSorted((a, b) => endedWell(b) - endedWell(a) || b.at - a.at);
  return uniqueBy(ranked, ({ conversation }) => conversation).slice(0, EXAMPLES_EACH);
}

function example({ episode, events, at, quote }: Occurrence, episodes: Sources['episodes']): string {
  const { request = '', steps = [] } = episodes.get(episode) ?? {};
  const cited = steps.filter((step) => events.includes(step.id));
  // A request or a correction cites only the prompt, and is explained by how the work after it ended.
  const lines = [...new Set((cited.length > 0 ? cited : steps).map(describeStep))].slice(-MAX_STEPS);
  const typed = quote ?? (request.length <= 120 ? request : '');
  return [`example of ${isoDate(at)}:`, field('typed', typed && quoted(typed)), ...lines].filter(Boolean).join('\n  ');
}

function describeStep(step: Step): string {
  const what =
    step.kind === 'command' ? code(step.command) : step.kind === 'edit' ? `edit ${step.path}` : `skill ${step.name}`;
  const where = step.kind === 'command' && step.cwd ? ` in ${step.cwd}` : '';
  const output = step.output
    ? ` → output: ${JSON.stringify(brief(step.output, step.outcome === 'ok' ? 80 : 200))}`
    : '';
  return `${step.outcome} ${brief(what + where, 260)}${output}`;
}

function field(name: string, value: string | undefined): string {
  return value ? `${name}: ${value}` : '';
}

function quoted(text: string): string {
  return JSON.stringify(brief(text, 160));
}

function code(text: string): string {
  return `\`${brief(text, 200)}\``;
}

function brief(text: string, limit: number): string {
  return cut(oneLine(text), limit);
}
