import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { createContext } from '../../src/store/context.js';

export const checkout = resolve(import.meta.dirname, '../..');
export const cli = join(checkout, 'dist/cli.js');

/** Public conversations and labels, read in place. Tests that need them use `it.skipIf(!hasCorpus)`. */
export const corpus = process.env.HARVEST_CORPUS ?? resolve(checkout, '../shared/corpus');
export const hasCorpus = existsSync(corpus);

const TOOLS = 'sh bash env git cat grep sed awk tr head tail ls rm mkdir sleep kill ps nice date dirname uname'.split(
  ' ',
);

/** A temporary HOME with an emptied environment, removed when the test ends. */
export function sandbox(extraEnv = {}) {
  const box = createSandbox(extraEnv);
  onTestFinished(box.remove);
  return box;
}

/** The same for `beforeAll` and for scripts, which call `remove` themselves. */
export function createSandbox(extraEnv = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'harvest-test-')));
  const [home, state, bin, tmp] = ['home', 'state', 'bin', 'tmp'].map((name) => join(root, name));
  for (const folder of [home, bin, tmp]) mkdirSync(folder);
  // PATH holds chosen tools only, so that a `claude` installed on this machine can never be found.
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const tool of TOOLS) {
    const found = ['/usr/bin', '/bin'].map((folder) => join(folder, tool)).find(existsSync);
    if (found) symlinkSync(found, join(bin, tool));
  }
  const env = { PATH: bin, HOME: home, TMPDIR: tmp, HARVEST_HOME: state, TZ: 'UTC', ...extraEnv };
  const contexts = [];

  /** Runs the built bin. It never rejects: check `exitCode`. */
  const harvest = (args, options = {}) =>
    execa(process.execPath, [cli, ...args], {
      cwd: root,
      stdin: 'ignore',
      reject: false,
      ...options,
      extendEnv: false,
      env: { ...env, ...options.env },
    });
  const write = (path, content) => {
    const file = resolve(root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };

  return {
    root,
    home,
    state,
    bin,
    env,
    claudeDir: join(home, '.claude'),
    logs: join(home, '.claude/projects'),
    library: join(home, '.claude/skills/auto'),
    harvest,
    /** Runs with `--json`, expects success, and gives the value. */
    async json(args, options = {}) {
      const { exitCode, stdout, stderr } = await harvest([...args, '--json'], options);
      if (exitCode !== 0) throw new Error(`harvest ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
      return JSON.parse(stdout);
    },
    write,
    read: (path) => readFileSync(resolve(root, path), 'utf8'),
    configure: (settings) => write(join(state, 'config.yaml'), stringify(settings)),
    /** For calling a stage directly, which is much quicker than starting a process. */
    async context(options = {}) {
      const context = await createContext({ env, ...options });
      contexts.push(context);
      return context;
    },
    remove() {
      for (const context of contexts) context.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
