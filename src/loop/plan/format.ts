import { z } from 'zod';
import { HOUR_MS, MINUTE_MS } from '../../common/time.js';

const UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: MINUTE_MS, h: HOUR_MS };
const DURATION = /^(\d{1,6}(?:\.\d+)?) ?([smhSMH]?)$/;
const DURATION_HELP = 'give a time above zero and up to a week, as 90s, 10m or 2h';

const text = (help: string): z.ZodString => z.string(help).trim().min(1, help);
const oneOf = <const Value extends string>(values: Value[]): z.ZodType<Value> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.toLowerCase() : value),
    z.enum(values, `give one of ${values.join(', ')}`),
  );

const duration = z
  .union([z.string().regex(DURATION, DURATION_HELP), z.number()], DURATION_HELP)
  .transform((value) => {
    const [, amount, unit = ''] = DURATION.exec(String(value)) ?? [];
    return Math.round(Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  })
  .refine((ms) => ms > 0 && ms <= 7 * 24 * HOUR_MS, DURATION_HELP);

const id = z
  .string("give a phase's id, as build")
  .regex(/^[^\s./\\]{1,60}$/, 'an id has 1 to 60 characters, with no space, dot or slash');
const ids = z.array(id, 'give a list of phase ids, as [build, test]');
// YAML reads the shell's `true` and `false` as booleans.
const command = z.union([text('give a shell command'), z.boolean()], 'give a shell command').transform(String);
const model = text('give a model, such as sonnet').describe('An alias or full name, as for `claude --model`.');
const maxIterations = z.int('a limit is required: a whole number of rounds, from 1 to 1000').min(1).max(1000);
const data = oneOf(['overwrite', 'accumulate', 'ask'])
  .prefault('overwrite')
  .describe("Whether a new round's outputs and findings replace the earlier ones, or are added to them.");

const gate = z.strictObject(
  {
    command: command.optional().describe('Passes on exit status 0. The output to judge is on stdin.'),
    criteria: text('say what the output must satisfy')
      .optional()
      .describe('Judged by a separate model call that sees only these and the output.'),
    judges: z.literal([1, 2], 'give 1 or 2').optional().describe('With 2, both must pass, unseen by each other.'),
    model: model.optional(),
  },
  'give a check: `command: …` or `criteria: …` under this key',
);

const phase = z.strictObject({
  id,
  command: command.optional().describe('Run with `sh -c` in the folder where the loop was started.'),
  prompt: text('give the words for the model').optional().describe('The task; with `skill`, its arguments.'),
  skill: text("give a skill's name")
    .optional()
    .describe('An installed skill, or one in `skills/<name>/SKILL.md` beside this file.'),
  tools: z
    .array(
      z.string().regex(/^[A-Z]\w*(\(.+\))?$/, 'give a built-in tool or a rule, as Read or Bash(npm test *)'),
      'give a list of tools, as [Read, Grep]',
    )
    .optional()
    .describe('The only tools that the model has. None by default.'),
  model: model.optional(),
  needs: ids.default([]).describe('Earlier phases whose output this one is given.'),
  after: ids.default([]).describe('Earlier phases to wait for, without taking their output.'),
  gate: gate.optional().describe('The phase has failed unless this passes.'),
  retry: z
    .int('give a number of further tries, from 0 to 20')
    .min(0)
    .max(20)
    .optional()
    .describe('How many more times to try in place, before `on_failure`.'),
  on_failure: oneOf(['retry', 'abort', 'skip', 'pause']).prefault('abort'),
  timeout: duration.optional().describe('For each try, and for each of its checks.'),
});

const loop = z.strictObject({
  from: id.describe('The phase after which the run may go back.'),
  back_to: id.describe('Where the new round starts: `from` itself, or a phase that it waits for.'),
  trigger: z
    .union([oneOf(['failure', 'always']), z.strictObject({ command })], 'give failure, always or `command: …`')
    .prefault('failure')
    .describe('When to go back: `from` or its gate failed, always, or a command exits with 0.'),
  break: gate.optional().describe('When this passes, the run does not go back.'),
  max_iterations: maxIterations.describe('Rounds of this loop in the whole run, counting the first.'),
  data,
});

const goal = z.strictObject(
  {
    statement: text('say what the run is for'),
    constraints: z
      .array(text('give a sentence'), 'give a list of sentences')
      .default([])
      .describe('Told to every model phase.'),
    acceptance: gate.describe('Checked when every phase has finished. The goal is met when it passes.'),
    needs: ids.min(1).optional().describe('The phases whose output is checked. By default, the final ones.'),
    back_to: id.optional().describe('Where a new round starts when acceptance fails. By default, the beginning.'),
    max_iterations: maxIterations.describe('Rounds of the whole run, whichever loop begins them.'),
    data,
  },
  'a goal is required, with statement, acceptance and max_iterations',
);

/** A loop file. `schemas/loop.schema.json` is generated from it. */
export const loopSchema = z
  .strictObject({
    name: text('give a name').optional().describe("By default, the file's name."),
    mode: oneOf(['sequential', 'parallel', 'mixed']).describe(
      'One phase after another, all at once, or as `needs` and `after` allow.',
    ),
    max_parallel: z
      .int('give a whole number, from 1 to 32')
      .min(1)
      .max(32)
      .default(3)
      .describe('How many phases run at once.'),
    model: model.optional(),
    goal,
    limits: z
      .strictObject({
        timeout: duration.prefault('1h').describe('For the whole run, leaving out time spent paused.'),
        dollars: z
          .number('give a number of dollars, as 2.5')
          .min(0)
          .default(5)
          .describe('For all model calls together.'),
      })
      .prefault({}),
    phases: z.array(phase, 'give a list of phases').min(1, 'give at least one phase').max(200),
    loops: z.array(loop, 'give a list of loops').default([]),
  })
  .meta({ title: 'A skill-harvester loop' });

export type Plan = z.infer<typeof loopSchema>;
export type Phase = z.infer<typeof phase>;
export type Loop = z.infer<typeof loop>;
export type Gate = z.infer<typeof gate>;
export type DataChoice = Exclude<Loop['data'], 'ask'>;

const DEFAULT_RETRIES = 2;

export function retriesOf({ retry, on_failure }: Phase): number {
  return retry ?? (on_failure === 'retry' ? DEFAULT_RETRIES : 0);
}

export function callsModel(plan: Plan): boolean {
  const gates = [
    plan.goal.acceptance,
    ...plan.phases.map((each) => each.gate),
    ...plan.loops.map((each) => each.break),
  ];
  return plan.phases.some((each) => !each.command) || gates.some((each) => each?.criteria);
}

export function formatDuration(ms: number): string {
  if (ms >= HOUR_MS) return `${Number((ms / HOUR_MS).toFixed(1))}h`;
  return ms >= MINUTE_MS ? `${Number((ms / MINUTE_MS).toFixed(1))}m` : `${Number((ms / 1000).toFixed(1))}s`;
}
