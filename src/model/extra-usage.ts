import { z } from 'zod';
import { parseJson } from '../common/files.js';
import { HOUR_MS } from '../common/time.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { payingAccount } from './account.js';
import { failure } from './diagnose.js';
import type { ModelFailure } from './failure.js';

interface Spell {
  from: number;
  until: number;
  account: string | undefined;
}

const FACT = 'extra-usage';
/** A subscription's shortest window, for a limit that does not say when it lifts. */
const SHORTEST_WINDOW_MS = 5 * HOUR_MS;

const limitEvent = z.object({
  rate_limit_info: z.object({ isUsingOverage: z.literal(true), resetsAt: z.number().optional().catch(undefined) }),
});

/** Only a call's `stream-json` shows that it was paid for. That is stored, so that no run pays to find out again. */
export async function noteExtraUsage(context: Context, stdout: string): Promise<void> {
  const event = stdout.split('\n').flatMap((line) => limitEvent.safeParse(parseJson(line)).data ?? [])[0];
  if (!event) return;
  const { resetsAt } = event.rate_limit_info;
  const from = context.now();
  const until = resetsAt ? resetsAt * 1000 : from + SHORTEST_WINDOW_MS;
  setFact(context.db, FACT, { from, until, account: (await payingAccount(context)).id } satisfies Spell);
}

/** Why no call may be made until the subscription's allowance resets. */
export async function extraUsageFault(context: Context): Promise<ModelFailure | undefined> {
  const spell = getFact<Spell>(context.db, FACT);
  const now = context.now();
  if (!spell || context.settings.model.useExtraUsage || now < spell.from || now >= spell.until) return undefined;
  return (await payingAccount(context)).id === spell.account ? failure('extra-usage', '', spell.until) : undefined;
}
