import { MINUTE_MS } from '../common/time.js';
import type { DaemonSettings } from '../store/settings/schema.js';

const SETTLED_AFTER_MS = 30_000;
const MAX_DOUBLINGS = 6;

/** When to read the logs. Its times come from a clock that never jumps. */
export class Pace {
  #unreadSince: number | undefined;
  #unsettledAt: number | undefined;
  #readAt = -Infinity;
  #failures = 0;

  noteChange(now: number): void {
    this.#unreadSince ??= now;
    if (this.#unsettledAt !== -Infinity) this.#unsettledAt = now;
  }

  /** The delay runs from the first unread change, so a conversation that never pauses is still read. */
  nextRead({ readDelaySeconds, sweepMinutes }: DaemonSettings): number {
    const sweepAt = this.#readAt + sweepMinutes * MINUTE_MS;
    const delay = this.#failures > 0 ? Math.max(1, readDelaySeconds) : readDelaySeconds;
    return Math.min(sweepAt, (this.#unreadSince ?? Infinity) + delay * 1000 * 2 ** this.#failures);
  }

  startRead(now: number): void {
    this.#unreadSince = undefined;
    this.#readAt = now;
  }

  endRead(now: number, succeeded: boolean): void {
    this.#failures = succeeded ? 0 : Math.min(this.#failures + 1, MAX_DOUBLINGS);
    if (!succeeded) this.#unreadSince ??= now;
  }

  settleNow(): void {
    this.#unsettledAt = -Infinity;
  }

  /** True once after each spell of changes, when the logs have been still for a short while. */
  takeSettled(now: number): boolean {
    if (this.#unsettledAt === undefined || now - this.#unsettledAt < SETTLED_AFTER_MS) return false;
    this.#unsettledAt = undefined;
    return true;
  }
}
