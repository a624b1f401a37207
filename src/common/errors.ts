/** A failure the person can act on. Its message names the cause and the cure, and is shown without a stack. */
export class HarvestError extends Error {
  readonly exitCode: number = 1;
}

/** Wrong usage or settings. */
export class UsageError extends HarvestError {
  override readonly exitCode: number = 2;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** What `work` gives, or nothing when it throws. For what may be missing, shielded or damaged, and can be done without. */
export function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
