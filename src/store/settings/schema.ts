import { createRequire } from 'node:module';
import { z } from 'zod';

const profileSettings = z.strictObject({
  fromConversations: z
    .boolean()
    .default(true)
    .describe('Lets the model add preferences that you state to the profile.'),
  capacity: z.int().min(1).max(500).default(60).describe('The most entries in the profile, private names aside.'),
  halfLifeDays: z
    .number()
    .min(1)
    .default(120)
    .describe('Days in which a learned entry loses half its weight; yours last six times as long.'),
});

const proveSettings = z.strictObject({
  patches: z.boolean().default(true).describe('Reviews failing skills at night, and tries patches.'),
  patchGrowth: z.int().min(0).default(300).describe('The characters by which one patch may lengthen a skill.'),
  failureTypes: z
    .record(z.string().trim().min(1).max(60), z.string().trim().min(1).max(300))
    .default({})
    .describe('Maps the names of your own types of failure to their meanings.'),
  benchLimits: z
    .strictObject({
      calls: z.int().min(0).default(100).describe('Model calls for one `harvest bench` or `harvest reflect`.'),
      kilobytes: z.number().min(0).default(1000).describe('Text sent by one of those.'),
      dollars: z.number().min(0).default(5).describe('The cost of one of those.'),
    })
    .prefault({}),
});

const hooksSettings = z.strictObject({
  lessons: z
    .boolean()
    .default(true)
    .describe('Tells lessons at the start, when a job is asked for, and when a file is first read or changed.'),
  hints: z.boolean().default(true).describe('Tells lessons about a command, and after a known error.'),
  stops: z
    .boolean()
    .default(true)
    .describe('Stops a proven mistake once in a conversation; when off, its lesson is only told.'),
  news: z.boolean().default(true).describe('Shows you one line at the start when something is new or wrong.'),
});

const score = z.number().gt(0).lt(1);

export const duplicatesSettings = z.strictObject({
  threshold: score.default(0.37).describe('The score from which two skills are duplicates when no model judges them.'),
  shortlist: score.default(0.27).describe('The score from which the curator shows two skills to the model.'),
  embeddings: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/, error: 'give an http or https address, such as http://localhost:11434/v1' })
        .describe('An embeddings endpoint with which to compare skills.'),
      model: z.string().min(1).describe('The embedding model, required with `url`.'),
      keyVariable: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'give the name of an environment variable, not the key itself')
        .optional()
        .describe("The name of the environment variable that holds the endpoint's key."),
      threshold: score.default(0.85).describe("The cosine at which that model's vectors mean the same job."),
    })
    .optional(),
});

const curatorSettings = z
  .strictObject({
    staleDays: z.int().min(1).default(30).describe('Days without a use before a skill is marked stale.'),
    archiveDays: z
      .int()
      .min(1)
      .default(90)
      .describe('Days without a use before a skill that has been stale for 14 days is archived.'),
    staleWorkedDays: z
      .int()
      .min(0)
      .default(5)
      .describe('On how many of its idle days you must have worked before a skill is stale.'),
    archiveWorkedDays: z
      .int()
      .min(0)
      .default(15)
      .describe('On how many of them you must have worked before it is archived.'),
    listingCharacters: z
      .int()
      .min(1)
      .optional()
      .describe("Lowers the budget for listing skills that Claude Code's settings imply."),
    listingShare: z.number().gt(0).max(1).default(0.25).describe('The part of that budget which the library may take.'),
  })
  .refine(({ staleDays, archiveDays }) => archiveDays >= staleDays, {
    path: ['archiveDays'],
    message: 'must be at least curator.staleDays',
  });

export const BUILT_IN_SKILLS = ['remember', 'design-loop'] as const;

const librarySettings = z.strictObject({
  builtIn: z
    .array(z.enum(BUILT_IN_SKILLS))
    .default([...BUILT_IN_SKILLS])
    .describe('The skills from the package that are kept in the library.'),
  archiveDir: z
    .string()
    .min(1)
    .optional()
    .describe('Where archived skills go, relative to the library; unset, `.archive`.'),
  ignoreInGit: z.boolean().default(true).describe('Gives a new library a `.gitignore` that hides all of it.'),
});

const modelSettings = z.strictObject({
  name: z.string().min(1).default('sonnet').describe('Any name that `claude --model` takes.'),
  effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).default('medium').describe('How hard the model thinks.'),
  maxThinkingTokens: z
    .int()
    .min(0)
    .default(10_000)
    .describe('Limits the thinking of older models, which ignore `effort`.'),
  useApiKey: z
    .boolean()
    .default(false)
    .describe('Passes `ANTHROPIC_API_KEY` on to `claude`, so that the key is billed.'),
  useExtraUsage: z.boolean().default(false).describe('Goes on when a subscription runs into paid extra usage.'),
  timeoutSeconds: z.number().positive().default(300).describe('The time allowed for one call, with its retries.'),
});

const limitsSettings = z.strictObject({
  calls: z.int().min(0).default(20).describe('Model calls in a night.'),
  kilobytes: z.number().min(0).default(200).describe('Text sent in a night, in units of 1,000 bytes.'),
  dollars: z
    .number()
    .min(0)
    .default(2)
    .describe('The cost of a night as `claude` reports it, which on a subscription is no bill.'),
  newSkills: z.int().min(0).default(8).describe('New skills for jobs in a night.'),
  nominations: z.int().min(0).default(3).describe('Lessons taken from the `remember` skill in a day.'),
  weeklyTokens: z.int().min(0).default(1_000_000).describe('Input, cache and output tokens in a week.'),
});

export const logsSettings = z.strictObject({
  paths: z.array(z.string()).default([]).describe('Files and folders to read besides the usual logs.'),
  share: z
    .array(z.enum(['codex', 'gemini', 'opencode']))
    .default([])
    .describe('Other agents whose logs may be shown to the model.'),
  keepDays: z.int().min(30).default(120).describe('Days after which conversation text that no lesson cites is erased.'),
});

const projectsSettings = z.strictObject({
  include: z.array(z.string()).default([]).describe('Folders, folder names or globs to read.'),
  exclude: z.array(z.string()).default([]).describe('Folders, folder names or globs never to read.'),
  new: z
    .enum(['include', 'ask'])
    .optional()
    .describe('What happens to a project on neither list; unset, it waits for a yes only if `include` names any.'),
  aliases: z.record(z.string(), z.string().min(1)).default({}).describe('Maps a folder or glob to a project name.'),
});

const miningSettings = z.strictObject({
  occurrences: z.int().min(0).default(5).describe('A job becomes a skill once it has come up more often than this.'),
  conversations: z.int().min(1).default(3).describe('The conversations in which a lesson or job must have come up.'),
  survey: z.boolean().default(true).describe('When off, the model is sent only what counting has found to repeat.'),
});

const cron = z.string().refine(isCron, 'not a cron expression; "30 3 * * *" is every day at 03:30');

export const daemonSettings = z.strictObject({
  harvest: cron.default('30 3 * * *').describe('When the nightly run starts, as a cron expression.'),
  curate: cron.default('0 4 * * 0').describe('When the weekly run starts, as a cron expression.'),
  timezone: z
    .string()
    .refine(isTimeZone, 'not a time zone; give a name such as Europe/Paris')
    .optional()
    .describe("The IANA time zone of both; unset, the machine's."),
  quietMinutes: z
    .number()
    .min(0)
    .default(30)
    .describe('How long the logs must have been still before a late run starts.'),
  retryMinutes: z
    .number()
    .positive()
    .default(15)
    .describe('The wait after a failed run, which doubles with further failures.'),
  readDelaySeconds: z.number().min(0).default(15).describe('How long new log lines gather before they are read.'),
  sweepMinutes: z
    .number()
    .positive()
    .default(15)
    .describe('How often every log is checked, in case a change was missed.'),
  timeoutMinutes: z.number().positive().max(10_000).default(180).describe('A run that takes longer is stopped.'),
});

export type DaemonSettings = z.infer<typeof daemonSettings>;

export const settingsSchema = z.strictObject({
  writer: z
    .enum(['claude', 'offline'])
    .default('claude')
    .describe('Who writes; `offline` calls no model, and is also used when no `claude` is found.'),
  publish: z.enum(['auto', 'ask']).default('auto').describe('With `ask`, every draft and revision waits for your yes.'),
  logs: logsSettings.prefault({}),
  projects: projectsSettings.prefault({}),
  mining: miningSettings.prefault({}),
  model: modelSettings.prefault({}),
  limits: limitsSettings.prefault({}),
  library: librarySettings.prefault({}),
  curator: curatorSettings.prefault({}),
  duplicates: duplicatesSettings.prefault({}),
  daemon: daemonSettings.prefault({}),
  hooks: hooksSettings.prefault({}),
  prove: proveSettings.prefault({}),
  profile: profileSettings.prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;

// Loaded here, so that only someone who sets a schedule pays for it at every start.
function isCron(expression: string): boolean {
  const { validate }: typeof import('node-cron') = createRequire(import.meta.url)('node-cron');
  return validate(expression);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
