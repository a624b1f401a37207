import { counted } from '../common/text/cut.js';
import { DAY_MS, HOUR_MS } from '../common/time.js';
import type { Context } from '../store/context.js';
import type { Settings } from '../store/settings/schema.js';
import { cancelCall, completeCall, limitedSpend, type Spend, startCall } from '../store/spend.js';
import { BudgetSpent } from './failure.js';
import type { Usage } from './result.js';

export interface BudgetOptions {
  /** For a command that a person starts and watches: the limits hold for this run, and the night's are untouched. */
  byHand?: boolean;
  /** In place of the settings of the same names. */
  limits?: Partial<Pick<Settings['limits'], 'calls' | 'kilobytes' | 'dollars'>>;
  /** Where the person sets those. */
  section?: string;
}

export interface Reservation {
  complete(usage: Usage): void;
  /** For a call that the API never took up. */
  cancel(): void;
}

// Under a day, so that last night's calls are not held against tonight's run.
export const NIGHT_MS = 20 * HOUR_MS;
const WEEK_MS = 6 * DAY_MS + NIGHT_MS;
// Bytes rather than characters, which keeps the estimate fair for Chinese and Japanese.
const BYTES_PER_TOKEN = 3;

/** Keeps the limits. What is spent is in the database, so a restart or a second process gains nothing. */
export class Budget {
  readonly #context: Context;
  readonly #byHand: boolean;
  readonly #limits: Settings['limits'];
  readonly #section: string;
  readonly #run: Spend = { calls: 0, bytes: 0, tokens: 0, costUsd: 0 };

  constructor(context: Context, { byHand = false, limits, section = 'limits' }: BudgetOptions = {}) {
    this.#context = context;
    this.#byHand = byHand;
    this.#section = section;
    this.#limits = { ...context.settings.limits, ...limits };
  }

  remaining(): { calls: number; bytes: number } {
    const { calls, bytes } = this.#used();
    return {
      calls: this.#limitReached(0) ? 0 : this.#limits.calls - calls,
      bytes: Math.max(0, Math.floor(this.#limits.kilobytes * 1000 - bytes)),
    };
  }

  spent(): { calls: number; costUsd: number } {
    return { calls: this.#run.calls, costUsd: this.#run.costUsd };
  }

  /** Records a call before it starts, so that a crash cannot hide it. Throws `BudgetSpent` if a limit forbids it. */
  reserve(purpose: string, bytes: number): Reservation {
    const { db, settings, now } = this.#context;
    const id = db.transaction(() => {
      const limit = this.#limitReached(bytes);
      if (limit) throw new BudgetSpent(`${limit}. The rest waits for a later run.`);
      const tokens = estimateTokens(bytes);
      return startCall(db, { at: now(), purpose, model: settings.model.name, byHand: this.#byHand, bytes, tokens });
    });
    this.#run.calls++;
    this.#run.bytes += bytes;
    return {
      complete: (usage: Usage): void => {
        this.#run.costUsd += usage.costUsd;
        completeCall(db, id, usage);
      },
      cancel: (): void => cancelCall(db, id),
    };
  }

  #limitReached(nextBytes: number): string | undefined {
    const { calls, kilobytes, dollars, weeklyTokens } = this.#limits;
    const used = this.#used();
    const limit = `${this.#byHand ? "This run's" : "The night's"} limit`;
    if (used.calls >= calls) return `${limit} of ${counted(calls, 'model call')} (${this.#section}.calls) is reached`;
    if (used.costUsd >= dollars) return `${limit} of $${dollars.toFixed(2)} (${this.#section}.dollars) is reached`;
    if (used.bytes + nextBytes > kilobytes * 1000) {
      return `${limit} of ${kilobytes} KB (${this.#section}.kilobytes) has no room for a request of ${Math.ceil(nextBytes / 1000)} KB`;
    }
    if (!this.#byHand && this.#spendWithin(WEEK_MS).tokens + estimateTokens(nextBytes) >= weeklyTokens) {
      return `The week's limit of ${counted(weeklyTokens, 'token')} (limits.weeklyTokens) is reached`;
    }
    return undefined;
  }

  #used(): Spend {
    return this.#byHand ? this.#run : this.#spendWithin(NIGHT_MS);
  }

  // Looking a little ahead too means that a clock set back frees nothing, while a wrong date blocks nothing for long.
  #spendWithin(spanMs: number): Spend {
    const now = this.#context.now();
    return limitedSpend(this.#context.db, now - spanMs, now + NIGHT_MS);
  }
}

function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}
