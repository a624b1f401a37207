import type { Command } from 'commander';
import type { Context } from '../../context.js';
import { UsageError } from '../../errors.js';
import { contextOptions, type Handler, type Input, show } from '../action.js';

/** Like `action`, for commands that people need most when `config.yaml` is broken. They then run on the defaults. */
export function repairAction<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const [handler, context] = await Promise.all([load(), forgivingContext(this)]);
    try {
      show(await handler(context, { args: this.args, options: options as Input<Options>['options'] }), options.json);
    } finally {
      context.close();
    }
  };
}

async function forgivingContext(command: Command): Promise<Context> {
  const { createContext } = await import('../../context.js');
  try {
    return await createContext(contextOptions(command));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const { settingsSchema } = await import('../../settings/schema.js');
    return createContext({ ...contextOptions(command), settings: settingsSchema.parse({}) });
  }
}
