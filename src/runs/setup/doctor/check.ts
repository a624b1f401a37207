import { messageOf } from '../../../common/errors.js';

export interface HealthCheck {
  name: string;
  ok: boolean;
  /** What was found. */
  detail: string;
  /** The cure; empty when there is nothing to mend. */
  fix: string;
}

/** Anything with a `fix` has failed. */
export interface CheckResult {
  detail: string;
  fix?: string;
}

/** A check that throws has failed, and the others still run. Our errors carry their own cure. */
export async function check(name: string, look: () => CheckResult | Promise<CheckResult>): Promise<HealthCheck> {
  try {
    const { detail, fix = '' } = await look();
    return { name, ok: !fix, detail, fix };
  } catch (error) {
    return { name, ok: false, detail: 'failed', fix: messageOf(error) };
  }
}
