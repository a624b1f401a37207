import type { Candidate } from '../../learn/candidates.js';
import type { FailureKind } from '../../model/failure.js';
import type { Unsent } from '../../model/outgoing.js';
import type { WriterName } from '../../store/verdicts.js';
import type { ChosenWriter } from './choose-writer.js';
import type { Postponed } from './due.js';
import type { Delivered } from './publish.js';
import type { Writing } from './write-due.js';

/** What writing came to, as `--json` shows it. */
export interface Results {
  writer: WriterName;
  published: Delivered[];
  waiting: Delivered[];
  refused: { name: string; reason: string }[];
  postponed: Postponed[];
  model: { calls: number; costUsd: number };
  /** In a dry run: what would be drafted, and the requests that would be sent. */
  wouldWrite?: Postponed[];
  requests?: Unsent[];
  error?: string;
  failure?: { kind: FailureKind; resetsAt?: number };
}

export function resultsOf(
  { written, postponed, rehearsed, failure }: Writing,
  { model, unsent }: ChosenWriter,
): Results {
  return {
    writer: model ? 'claude' : 'offline',
    published: written.flatMap((one) => (one.status === 'published' ? one : [])),
    waiting: written.flatMap((one) => (one.status === 'waiting' ? one : [])),
    refused: written.flatMap((one) => (one.status === 'refused' ? one : [])),
    postponed,
    model: model?.spent() ?? { calls: 0, costUsd: 0 },
    ...(unsent.length > 0 && { wouldWrite: rehearsed, requests: unsent }),
    ...(failure && { error: failure.message, failure: { kind: failure.kind, resetsAt: failure.resetsAt } }),
  };
}

/** A lesson that was decided on before this run, and so was not due. */
export interface Left extends Postponed {
  left: 'covered' | 'waiting' | 'archived' | 'rejected' | 'refused' | 'set-aside';
  skill?: string;
}

const LEFT_AS = {
  published: 'covered',
  promoted: 'covered',
  waiting: 'waiting',
  archived: 'archived',
  rejected: 'rejected',
  removed: 'rejected',
} as const;

export function leftAlone(candidates: Candidate[], { published, waiting }: Results): Left[] {
  const tonight = new Set([...published, ...waiting].flatMap(({ lessons }) => lessons.map(({ id }) => id)));
  return candidates.flatMap(({ id, title, place, refusal, whyNot }) => {
    const left = place ? LEFT_AS[place.state] : refusal;
    const reason = whyNot ?? `It is in ${place?.skill}, which is ${place?.state}.`;
    return left && !tonight.has(id) ? [{ id, title, left, reason, skill: place?.skill }] : [];
  });
}
