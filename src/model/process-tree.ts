import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orNothing } from '../common/errors.js';

interface RunningProcess {
  pid: number;
  parent: number;
  group: number;
}

const GRACE_MS = 1500;
const POLL_MS = 25;

/** A process group and the groups that its members start, as Claude Code does for each shell command. */
export class ProcessTree {
  #groups: Set<number>;

  constructor(leader: number) {
    this.#groups = new Set([leader]);
  }

  /** Takes in new groups, and forgets empty ones, whose ids could pass to strangers. */
  survey(): void {
    const processes = listProcesses();
    if (processes.length === 0) return;
    const groupOf = new Map(processes.map(({ pid, group }) => [pid, group]));
    const alive = new Set(groupOf.values());
    const groups = new Set([...this.#groups].filter((group) => alive.has(group)));
    for (const known of groups) {
      for (const { parent, group } of processes) if (groupOf.get(parent) === known) groups.add(group);
    }
    this.#groups = groups;
  }

  /** Asks every member to stop, and kills those that have not after a moment. */
  async end(): Promise<void> {
    const deadline = Date.now() + GRACE_MS;
    this.#signal('SIGTERM');
    while (this.#groups.size > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      this.survey();
    }
    this.#signal('SIGKILL');
  }

  #signal(signal: NodeJS.Signals): void {
    this.survey();
    for (const group of this.#groups) {
      try {
        process.kill(-group, signal);
      } catch {
        this.#groups.delete(group);
      }
    }
  }
}

/** Without zombies. Slim Linux systems have no `ps`, and macOS has no `/proc`. */
function listProcesses(): RunningProcess[] {
  const rows = process.platform === 'linux' ? rowsFromProc() : rowsFromPs();
  return rows
    .map((row) => row.trim().split(/\s+/, 4))
    .filter(([, state]) => state && !state.startsWith('Z'))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** The row of one that ends meanwhile is empty. */
function rowsFromProc(): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => orNothing(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))?.replace(/\(.*\)/s, '') ?? '');
}

function rowsFromPs(): string[] {
  const columns = ['pid=', 'state=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column]);
  return spawnSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' }).stdout?.split('\n') ?? [];
}
