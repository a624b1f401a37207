import { HarvestError } from '../common/errors.js';

/** No other request would fare better until someone mends the cause, or time does. */
const STOPPING_KINDS = [
  'missing-binary',
  'old-version',
  'not-logged-in',
  'bad-key',
  'login-expired',
  'forbidden',
  'wrong-account',
  'usage-limit',
  'extra-usage',
  'rate-limit',
  'no-credit',
  'overloaded',
  'unreachable',
  'unknown-model',
  'interrupted',
] as const;

export type FailureKind =
  | (typeof STOPPING_KINDS)[number]
  | 'server-error'
  | 'prompt-too-long'
  | 'no-answer'
  | 'bad-answer'
  | 'timeout'
  | 'crashed';

/** A call that gave no usable answer. The work it was for stays due. */
export class ModelFailure extends HarvestError {
  readonly kind: FailureKind;
  /** The fault is not this request's, so the run should make no further call. */
  readonly stopsRun: boolean;
  /** When a usage limit lifts, in epoch milliseconds. */
  readonly resetsAt: number | undefined;

  constructor(kind: FailureKind, message: string, options: { resetsAt?: number; stopsRun?: boolean } = {}) {
    super(message);
    this.kind = kind;
    this.stopsRun = options.stopsRun ?? STOPPING_KINDS.some((stopping) => stopping === kind);
    this.resetsAt = options.resetsAt;
  }
}

/** A limit forbids the call, and nothing was sent. */
export class BudgetSpent extends HarvestError {}
