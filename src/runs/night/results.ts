import type { FailureKind } from '../../model/failure.js';
import type { Unsent } from '../../model/rehearsal.js';
import type { WriterName } from '../../store/attempts.js';
import type { Delivered } from '../../write/deliver.js';
import type { JobNote, Writing } from '../../write/write-skills.js';
import type { ChosenWriter } from './choose-writer.js';

/** What writing came to, as `--json` shows it. */
export interface Results extends Pick<Writing, 'postponed' | 'left'> {
  writer: WriterName;
  published: Delivered[];
  waiting: Delivered[];
  refused: { name: string; reason: string }[];
  model: { calls: number; costUsd: number };
  /** In a dry run: the jobs that would be drafted, and the requests that would be sent. */
  wouldWrite?: JobNote[];
  requests?: Unsent[];
  error?: string;
  failure?: { kind: FailureKind; resetsAt?: number };
}

export function resultsOf(writing: Writing, { model, unsent }: ChosenWriter): Results {
  const { written, postponed, rehearsed, left, failure } = writing;
  return {
    writer: model ? 'claude' : 'offline',
    published: written.flatMap((one) => (one.status === 'published' ? one : [])),
    waiting: written.flatMap((one) => (one.status === 'waiting' ? one : [])),
    refused: written.flatMap((one) => (one.status === 'refused' ? one : [])),
    postponed,
    left,
    model: model?.spent() ?? { calls: 0, costUsd: 0 },
    ...(unsent.length > 0 && { wouldWrite: rehearsed, requests: unsent }),
    ...(failure && { error: failure.message, failure: { kind: failure.kind, resetsAt: failure.resetsAt } }),
  };
}
