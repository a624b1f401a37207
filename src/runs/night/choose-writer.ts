import { findClaude } from '../../model/claude.js';
import { createModel } from '../../model/model.js';
import { rehearse, type Unsent } from '../../model/outgoing.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import type { WriterName } from '../../store/verdicts.js';

export interface WriterOptions {
  /** In place of the setting. Named here, `claude` is insisted on even when none is installed. */
  writer?: WriterName;
  /** In place of `claude -p` under the night's limits. */
  model?: Model;
}

export interface ChosenWriter {
  /** None for the offline writer. */
  model?: Model;
  /** Filled in a dry run. */
  unsent: Unsent[];
}

export function chooseWriter(context: Context, { writer, model }: WriterOptions, byHand = false): ChosenWriter {
  const { env, settings, reporter } = context;
  const unsent: Unsent[] = [];
  if ((writer ?? settings.writer) === 'offline') return { unsent };
  // A HARVEST_CLAUDE_BIN that leads nowhere is a fault, which the first call reports.
  if (!writer && !model && !env.HARVEST_CLAUDE_BIN && !findClaude(env)) {
    reporter.say('There is no claude on PATH, so the offline writer is used. Its drafts wait for harvest accept.');
    return { unsent };
  }
  const real = model ?? createModel(context, { byHand });
  return { model: context.dryRun ? rehearse(real, unsent) : real, unsent };
}
