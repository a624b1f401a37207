import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS, HOUR_MS } from '../../src/common/time.js';
import { decide } from '../../src/curate/proposals/decide.js';
import { addSkill } from '../../src/library/publish.js';
import { curate } from '../../src/runs/weekly.js';
import { createContext } from '../../src/store/context.js';
import { sandbox } from '../support/sandbox.js';

export const OFFLINE = { kind: 'offline', detail: 'No model has reviewed it.' };
export const RISKY = { kind: 'risky', detail: 'It uses sudo.' };

const DAY_ZERO = Date.UTC(2026, 0, 5);

/** A sandbox with a clock. Days count from Monday, 5 January 2026; conversations are at 10:00 and runs at 23:00. */
export function world(extraEnv = {}) {
  const box = sandbox(extraEnv);
  const said = [];
  const reporter = { say: (message) => said.push(message), progress() {} };
  let conversations = 0;

  /** Runs `work` with a context whose today is `day`. */
  const on = async (day, work, options = {}) => {
    const context = await createContext({ env: box.env, asOf: timeOf(day, 23), reporter, ...options });
    try {
      return await work(context);
    } finally {
      context.close();
    }
  };
  const talk = (day, build = (talk) => talk, options = {}) => {
    const id = `conversation-${++conversations}`;
    return build(new Transcript({ id, at: timeOf(day, 10), ...options }).prompt('carry on')).save(box.logs);
  };
  return {
    ...box,
    said,
    on,
    talk,
    /** One conversation on each day from `first` to `last`. */
    work(first, last, options = {}) {
      for (let day = first; day <= last; day++) talk(day, undefined, options);
    },
    add: (name, { day = 0, waits = [], ...skill } = {}) =>
      on(day, (context) => addSkill(context, newSkill(name, skill), waits)),
    /** Gives the new status of each skill that moved, beside the rest of the result. */
    async curate(day, { model, adopt, ...options } = {}) {
      const result = await on(day, (context) => curate(context, model, { adopt }), options);
      return { ...result, moved: Object.fromEntries(result.moves.map(({ skill, to }) => [skill.name, to])) };
    },
    /** Puts a SKILL.md into the library as a person or their script would. */
    place: (name, text) => box.write(join(box.library, name, 'SKILL.md'), text),
    skillText: (name) => box.read(join(box.library, name, 'SKILL.md')),
    listed: () => JSON.parse(box.read(join(box.library, '.claude-plugin/plugin.json'))).skills,
    git: (cwd, ...args) =>
      execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], {
        cwd,
        env: box.env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
  };
}

/** As `harvest restore` does it. */
export async function restoreSkill(context, id) {
  const [{ done, message }] = await decide(context, [{ id, verdict: 'restore' }]);
  if (!done) throw new Error(message);
}

export function timeOf(day, hour) {
  return DAY_ZERO + day * DAY_MS + hour * HOUR_MS;
}

/** Skills of different names have no word in common, so none is another's duplicate. */
export function newSkill(name, overrides = {}) {
  const word = name.replaceAll('-', '');
  return {
    name,
    description: `${word}.`,
    body: `${word}x ${word}y`,
    project: null,
    job: name,
    kind: 'job',
    ...overrides,
  };
}

/** A git repository with one commit, and a conversation in it. Its project is named as its folder is. */
export function repository(box, name) {
  const root = join(box.root, name);
  box.write(join(root, 'README.md'), name);
  box.git(root, 'init', '-q');
  box.git(root, 'add', '.');
  box.git(root, 'commit', '-qm', 'Start');
  box.talk(0, undefined, { cwd: root });
  return root;
}

/** Every file's bytes by path, without the proposals file and the machines' own. */
export function snapshot(folder) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  return Object.fromEntries(
    paths
      .filter((path) => !/^\.(curator-proposals\.md|machines\/.*|claude-plugin\/\.gitignore)$/.test(path))
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  );
}

/** Runs a task in a process that is killed at its `killAt`th change to a file. False when it ended before that. */
export async function killedDuring(box, task, day, killAt) {
  const args = [join(import.meta.dirname, 'killed-child.mjs'), task, timeOf(day, 23), killAt].map(String);
  const { signal, exitCode, stderr } = await execa(process.execPath, args, {
    env: box.env,
    extendEnv: false,
    reject: false,
  });
  if (!signal && exitCode !== 0) throw new Error(stderr);
  return signal === 'SIGKILL';
}
