import type { Logger } from 'pino';

type Subject = 'settings' | 'claude' | 'reading' | 'watching' | 'state' | 'upgrade';

/** Troubles that last. Each is logged when it begins or changes, not every few seconds. */
export class Problems {
  readonly #logger: Logger;
  readonly #current = new Map<Subject, string>();

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** No message means that the trouble is over. */
  set(subject: Subject, message: string | undefined): void {
    if (message === this.#current.get(subject)) return;
    if (message === undefined) this.#current.delete(subject);
    else {
      this.#current.set(subject, message);
      this.#logger.error(message);
    }
  }

  list(): string[] {
    return [...this.#current.values()];
  }
}
