import type { Command } from 'commander';
import type { Context, ContextOptions, Reporter } from '../context.js';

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

/** A command's action. The handler is imported only when it runs, so no command pays for another's start-up. */
export function action<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const [handler, { createContext }] = await Promise.all([load(), import('../context.js')]);
    const context = await createContext(contextOptions(this));
    try {
      show(await handler(context, { args: this.args, options: options as Input<Options>['options'] }), options.json);
    } finally {
      context.reporter.progress('');
      context.close();
    }
  };
}

/** The global flags. With `show`, it serves a command that must work when no context can be made. */
export function contextOptions(command: Command): ContextOptions {
  const { logs, library, asOf, dryRun } = command.optsWithGlobals();
  return { env: process.env, logs, library, asOf, dryRun, reporter: terminalReporter };
}

export function show(report: Report, asJson: boolean): void {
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
