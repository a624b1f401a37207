import type { Episode } from '../common/events.js';
import type { Candidate, Job } from '../learn/mine/types.js';
import { examplesOf } from './evidence/examples.js';
import { habitsOf } from './evidence/habits.js';
import { summaryOf, typedLines } from './evidence/summary.js';

/** Sent twice, with the draft request and with the review, which together stay under 24 KB. */
const MAX_BYTES = 6500;
/** How many of the person's sentences each ready candidate gets before a rare one has a place. */
const FIRST_TYPED = 4;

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

/** What is shown of one candidate, and what more there is to show, best first. */
interface Part {
  candidate: Candidate;
  shown: { summary: string[]; examples: string[] };
  typed: string[];
  examples: string[];
}

/** What a model is shown of a job. The room goes to the most telling things first, each candidate in turn. */
export function evidenceFor(job: Job, { episodes, scrub }: Sources, nearby: Candidate[] = []): Evidence {
  const heading = `kind: ${job.kind}\nproject: ${job.project === null ? 'any' : job.project || 'unknown'}`;
  let room = MAX_BYTES - Buffer.byteLength(heading);
  const said = new Set<string>();
  const show = (lines: string[], raw: string | undefined): void => {
    const text = scrub(raw ?? '');
    const bytes = Buffer.byteLength(text) + 2;
    if (!text || said.has(text) || bytes > room) return;
    room -= bytes;
    said.add(text);
    lines.push(text);
  };
  const introduce = (candidates: Candidate[]): Part[] =>
    candidates.flatMap((candidate) => {
      const shown: Part['shown'] = { summary: [], examples: [] };
      show(shown.summary, summaryOf(candidate, episodes));
      if (shown.summary.length === 0) return [];
      return { candidate, shown, typed: typedLines(candidate, episodes), examples: examplesOf(candidate, episodes) };
    });
  const addExample = (parts: Part[]): void => {
    for (const { shown, examples } of parts) show(shown.examples, examples.shift());
  };
  const addTyped = (parts: Part[], rounds: number): void => {
    for (let round = 0; round < rounds; round++) {
      for (const { shown, typed } of parts) show(shown.summary, typed.shift());
    }
  };

  const ready = introduce(job.candidates.filter((candidate) => candidate.ready));
  const habits: string[] = [];
  if (job.kind === 'job') show(habits, habitsOf(job.candidates, episodes));
  addTyped(ready, 1);
  const near = introduce(nearby);
  addExample(ready);
  addTyped(ready, FIRST_TYPED - 1);
  const rare = introduce(job.candidates.filter((candidate) => !candidate.ready));
  addTyped(rare, 1);
  addExample([...near, ...rare, ...ready]);
  addTyped([...ready, ...rare], Math.max(0, ...[...ready, ...rare].map(({ typed }) => typed.length)));
  addExample(ready.slice(0, job.kind === 'job' ? 1 : 0));

  const textOf = ({ shown }: Part): string => [...shown.summary, ...shown.examples].join('\n');
  return {
    text: [heading, ...ready.map(textOf), ...habits, ...near.map(textOf), ...rare.map(textOf)].join('\n\n'),
    candidates: [...ready, ...rare].map(({ candidate }) => candidate),
  };
}
