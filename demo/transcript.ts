import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface TranscriptOptions {
  /** Any text; record ids are made from it. */
  id: string;
  at: string | number;
  cwd?: string;
  headless?: boolean;
}

const STEP_MS = 20_000;

/** Builds a made-up conversation in the shape that Claude Code logs. */
export class Transcript {
  readonly id: string;
  readonly cwd: string;
  readonly startedAt: number;
  readonly records: Record<string, unknown>[] = [];
  readonly #headless: boolean;
  #at: number;

  constructor({ id, at, cwd = '/home/dev/app', headless = false }: TranscriptOptions) {
    this.id = id;
    this.cwd = cwd;
    this.#headless = headless;
    this.startedAt = new Date(at).getTime();
    this.#at = this.startedAt;
  }

  prompt(text: string): this {
    return this.record('user', text);
  }

  reply(text: string): this {
    return this.record('assistant', [{ type: 'text', text }]);
  }

  run(command: string, output = ''): this {
    return this.tool('Bash', { command }, output);
  }

  fail(command: string, output: string, exitCode = 1): this {
    return this.tool('Bash', { command }, `Exit code ${exitCode}\n${output}`, true);
  }

  /** `path` is relative to the conversation's folder. */
  edit(path: string): this {
    return this.tool('Edit', { file_path: join(this.cwd, path), old_string: 'a', new_string: 'b' }, 'Updated.');
  }

  /** A Skill call, followed by the skill's body when `dir` is given. */
  skill(name: string, dir?: string, args?: string): this {
    this.tool('Skill', { skill: name, args }, `Launching skill: ${name}`);
    return dir ? this.#body(dir, { sourceToolUseID: this.#callId(this.records.length - 2) }) : this;
  }

  /** A typed `/name`, followed by the skill's body when `dir` is given. */
  slash(name: string, dir?: string, args?: string): this {
    const argsTag = args ? `\n<command-args>${args}</command-args>` : '';
    this.prompt(`<command-message>${name}</command-message>\n<command-name>/${name}</command-name>${argsTag}`);
    return dir ? this.#body(dir) : this;
  }

  tool(name: string, input: object, output: string, isError = false): this {
    const id = this.#callId(this.records.length);
    this.record('assistant', [{ type: 'tool_use', id, name, input }]);
    return this.record('user', [{ tool_use_id: id, type: 'tool_result', content: output, is_error: isError }]);
  }

  record(role: 'user' | 'assistant', content: unknown, extra: object = {}): this {
    this.records.push({
      parentUuid: this.records.at(-1)?.uuid ?? null,
      isSidechain: false,
      type: role,
      message: { role, content },
      uuid: this.#uuid(this.records.length),
      timestamp: new Date(this.#at).toISOString(),
      entrypoint: this.#headless ? 'sdk-cli' : 'cli',
      cwd: this.cwd,
      sessionId: this.id,
      ...extra,
    });
    this.#at += STEP_MS;
    return this;
  }

  toString(): string {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }

  /** Writes it where Claude Code would, under a `projects` folder, and gives the file's path. */
  save(projectsDir: string): string {
    const folder = join(projectsDir, this.cwd.replace(/[^a-zA-Z0-9]/g, '-'));
    const file = join(folder, `${this.id}.jsonl`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, this.toString());
    return file;
  }

  #body(dir: string, extra: object = {}): this {
    const text = `Base directory for this skill: ${dir}\n\nInstructions.`;
    return this.record('user', [{ type: 'text', text }], { isMeta: true, ...extra });
  }

  #callId(index: number): string {
    return `toolu_${this.#uuid(index).replaceAll('-', '').slice(0, 24)}`;
  }

  #uuid(index: number): string {
    const hex = createHash('sha256').update(`${this.id}:${index}`).digest('hex');
    return hex.slice(0, 32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }
}
