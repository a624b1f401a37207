import type { Command } from 'commander';
import { UsageError } from '../common/errors.js';
import type { Context, ContextOptions, Reporter } from '../store/context.js';

/** What a command has to show. */
export interface Report {
  json: unknown;
  /** For a person; not called under `--json`. */
  text(): string;
  exitCode?: number;
}

export interface Input<Options> {
  /** The positional arguments, with a variadic one spread. */
  args: string[];
  options: Options & { json?: boolean };
}

export type Handler<Options = object> = (context: Context, input: Input<Options>) => Report | Promise<Report>;

type Action = (this: Command) => Promise<void>;

/** After any other command, the hooks are brought up to date with the library. */
const LEAVES_LIBRARY = new Set(
  'check daemon dashboard doctor duplicates list logs loop pause replay resume route scan service status uninstall why'.split(
    ' ',
  ),
);

/** A command's action. The handler is imported only when it runs, so no command pays for another's start-up. */
export function action<Options>(load: () => Promise<Handler<Options>>): Action {
  return actionIn(plainContext, load);
}

/** For commands that people need most when `config.yaml` is broken. They then run on the defaults. */
export function repairAction<Options>(load: () => Promise<Handler<Options>>): Action {
  return actionIn(forgivingContext, load);
}

function actionIn<Options>(
  open: (options: ContextOptions) => Promise<Context>,
  load: () => Promise<Handler<Options>>,
): Action {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const { logs, library, asOf, dryRun } = options;
    const [handler, context] = await Promise.all([
      load(),
      open({ env: process.env, logs, library, asOf, dryRun, reporter: terminalReporter }),
    ]);
    try {
      show(await handler(context, { args: this.args, options: options as Input<Options>['options'] }), options.json);
    } finally {
      const name = (this.parent?.parent ? this.parent : this).name();
      if (!LEAVES_LIBRARY.has(name)) await (await import('../runs/refresh-hooks.js')).refreshHooks(context);
      context.reporter.progress('');
      context.close();
    }
  };
}

async function plainContext(options: ContextOptions): Promise<Context> {
  return (await import('../store/context.js')).createContext(options);
}

async function forgivingContext(options: ContextOptions): Promise<Context> {
  try {
    return await plainContext(options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const { settingsSchema } = await import('../store/settings/schema.js');
    return plainContext({ ...options, settings: settingsSchema.parse({}) });
  }
}

function show(report: Report, asJson: boolean): void {
  terminalReporter.progress('');
  const output = asJson ? JSON.stringify(report.json) : report.text();
  if (output) process.stdout.write(`${output}\n`);
  process.exitCode = report.exitCode ?? 0;
}

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_EVERY_MS = process.stderr.isTTY ? 100 : 5000;
let lastProgressAt = Date.now();

const terminalReporter: Reporter = {
  say(message: string): void {
    process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${message}\n`);
  },
  progress(message: string): void {
    if (message && Date.now() - lastProgressAt < PROGRESS_EVERY_MS) return;
    lastProgressAt = Date.now();
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + message.slice(0, (process.stderr.columns || 80) - 1));
    else if (message) process.stderr.write(`${message}\n`);
  },
};
