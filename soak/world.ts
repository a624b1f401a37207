import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import type { Transcript } from '../demo/transcript.js';
import { lastDaemon, lastRun, type RunRecord } from '../src/store/schedule.js';
import { answeringAs } from '../tests/runs/night/fixture.js';
import { eventually, processes, routine } from '../tests/support/daemon.js';
import { naming, reviewing } from '../tests/support/history.js';
import { startMockApi } from '../tests/support/mock-api.js';
import { claudeEnv } from '../tests/support/real-claude.js';
import { createSandbox } from '../tests/support/sandbox.js';

export const PATIENCE_MS = 120_000;

const CONVERSATIONS_PER_JOB = 7;
const COMMANDS_EACH = 4;

const SETTINGS = {
  daemon: { harvest: '* * * * * *', curate: '*/30 * * * * *', retryMinutes: 0.005, readDelaySeconds: 0.5 },
  limits: { calls: 10_000, kilobytes: 1e6, dollars: 1000, newSkills: 1000, weeklyTokens: 1e9 },
  model: { timeoutSeconds: 15 },
};

/** A real daemon, the real Claude Code binary, a mock API and logs that grow. */
export class World {
  mood: 'well' | 'hung' | 'expired' = 'well';
  readonly written = { prompts: 0, commands: 0 };
  readonly jobs: string[] = [];
  readonly forgotten: string[] = [];
  api!: Awaited<ReturnType<typeof startMockApi>>;
  box!: ReturnType<typeof createSandbox>;
  daemon!: ReturnType<World['box']['harvest']>;
  readonly #long: Transcript = routine('long', { job: 'chores', cwd: '/home/dev/long', at: Date.now() - 86_400_000 });
  #unwritten: Buffer = Buffer.alloc(0);
  #longFile = '';

  constructor(readonly hasOwnDisk: boolean) {}

  async open(): Promise<void> {
    this.api = await startMockApi((request: Request) => this.#reply(request));
    this.box = createSandbox(claudeEnv(this.api));
    mkdirSync(this.box.state);
    if (this.hasOwnDisk) execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', this.box.state]);
    this.box.configure(SETTINGS);
    this.#longFile = this.#save(this.#long);
    await this.start();
  }

  async close(): Promise<void> {
    this.daemon.kill('SIGCONT');
    this.daemon.kill();
    await this.daemon;
    await this.api.close();
    if (this.hasOwnDisk) execFileSync('umount', ['--lazy', this.box.state]);
    this.box.remove();
  }

  async start(): Promise<void> {
    this.daemon = this.box.harvest(['daemon']);
    await eventually(() => lastDaemon(this.box.state)?.pid === this.daemon.pid, PATIENCE_MS);
  }

  /** Adds a turn to one long conversation, and stops in the middle of its last line. */
  grow(cycle: number): void {
    const known = this.#long.records.length;
    this.#long.prompt(`第 ${cycle} 步`).run(`cat notes/${cycle}.txt`, 'é'.repeat(2000));
    const lines = this.#long.records.slice(known).map((record) => `${JSON.stringify(record)}\n`);
    const bytes = Buffer.concat([this.#unwritten, Buffer.from(lines.join(''))]);
    const end = bytes.length - 1001 - cycle;
    appendFileSync(this.#longFile, bytes.subarray(0, end));
    this.#unwritten = bytes.subarray(end);
    this.written.prompts++;
    this.written.commands++;
  }

  finishLine(): void {
    appendFileSync(this.#longFile, this.#unwritten);
  }

  /** Conversations enough for one more job and one more pitfall, so that the next run calls the model. */
  addJob(): void {
    // Made-up words, so that no two jobs look alike to the novelty gate.
    const job = [...String(137 * (this.jobs.length + this.forgotten.length + 11))]
      .map((digit) => `${'bdfgklmnpr'[Number(digit)]}o`)
      .join('');
    this.jobs.push(job);
    for (let day = 1; day <= CONVERSATIONS_PER_JOB; day++) {
      this.#save(routine(`${job}-${day}`, { job, cwd: `/home/dev/${job}`, at: Date.now() - day * 86_400_000 }));
    }
  }

  /** Erases the newest job's project. Its logs stay where they are. */
  async forgetLastJob(): Promise<void> {
    const job = this.jobs.pop() ?? '';
    this.forgotten.push(job);
    await this.box.json(['forget', job, '--yes']);
    this.written.prompts -= CONVERSATIONS_PER_JOB;
    this.written.commands -= CONVERSATIONS_PER_JOB * COMMANDS_EACH;
  }

  /** Waits for a harvest to end in that way, after now. */
  harvestEnds(how: 'succeededAt' | 'failedAt'): Promise<RunRecord> {
    const since = Date.now();
    const ended = (record: RunRecord): RunRecord | false => (record[how] ?? 0) > since && record;
    return eventually(() => ended(lastRun(this.box.state, 'harvest')), PATIENCE_MS);
  }

  /** Makes a call hang, and waits until claude is in the middle of it. */
  async hangACall(): Promise<void> {
    const seen = this.api.requests.length;
    this.mood = 'hung';
    this.addJob();
    await eventually(() => this.api.requests.length > seen, PATIENCE_MS);
  }

  mebibytes(): number {
    return (processes().find(({ pid }) => pid === this.daemon.pid)?.kibibytes ?? Number.NaN) / 1024;
  }

  #save(transcript: Transcript): string {
    this.written.prompts += 1;
    this.written.commands += COMMANDS_EACH;
    return transcript.save(this.box.logs);
  }

  #reply(request: Request): object {
    if (this.mood === 'hung') return { hang: true };
    if (this.mood === 'expired') return { status: 401, type: 'authentication_error', message: 'The token has expired' };
    return answerFor(request, [...this.jobs, ...this.forgotten]);
  }
}

interface Request {
  prompt: string;
  schema?: { properties: Record<string, unknown> };
}

/** A model that names the job and the pitfall of whichever project it is shown, and passes every draft. */
function answerFor(request: Request, jobs: string[]): object {
  const { prompt, schema } = request;
  if (!schema) return { text: 'Nothing to say.' };
  const job = jobs.find((each) => prompt.includes(`/${each}-ship.sh`));
  // A step that ships would make the skill wait for a yes.
  const [prepare, verify] = ['prepare.sh --refresh', 'verify.sh --strict'].map(
    (script) => `\`./scripts/${job}-${script}\``,
  );
  const asked = `do the ${job} run`;
  const error = `${job}.lock is out of date`;
  const lessons = [
    {
      kind: 'request',
      about: asked,
      advice: `To ${asked}, run ${prepare} and then ${verify}.`,
      trigger: { on: 'prompt', match: [asked] },
    },
    {
      kind: 'pitfall',
      about: error,
      advice: `When the lock is out of date, run ${prepare} and try again.`,
      trigger: { on: 'output', match: [] },
      errors: [error],
    },
  ];
  const skill = {
    id: /^job (\w+)/m.exec(prompt)?.[1],
    name: `${job}-run`,
    description: `Stages ${job}. Use when asked for the ${job} run.`,
    procedure: [prepare, verify].map((step) => ({ text: `Run ${step}.` })),
    pitfalls: [],
    verification: `Run ${verify}.`,
  };
  const survey = naming(...(job ? lessons : []));
  return answeringAs({ survey, revise: { lessons: [] }, draft: { skills: [skill] }, review: reviewing() })(request);
}
