import { describe, expect, it } from 'vitest';
import { code } from '../../src/common/markdown.js';
import { groundingCheck } from '../../src/write/gates/grounding.js';

const ran = (outcome, commands) => commands.map((command) => ({ command, outcome }));
const grounds = {
  commands: [
    ...ran('ok', [
      'cd ~/shop && pnpm run db:generate 2>&1 | tail -20',
      'pnpm test -- --runInBand',
      'git add -A && git commit -m "$(cat <<\'EOF\'\nAdd the cart\nEOF\n)"',
      'git -C packages/api push -u origin cart',
      'gh pr create --base main --title "Cart" --body "Adds it"',
      'timeout 60 vault run --config=ci -- pytest tests/test_cart.py',
      'export REGION=eu && make deploy',
      'rm -rf tmp/clones/a1',
      'npm publish --dry-run',
      "awk '{print $1}' sizes.txt",
      'python -c "print(1)"',
      'pnpm add @types/node',
      'go vet ./...',
      'uv run alembic upgrade head',
      'uv run pytest tests',
      'python -m shop.cli export',
      'kubectl -n staging rollout restart deploy/api',
    ]),
    ...ran('failed', ['pnpm test', 'pnpm lint']),
    ...ran('denied', ['git push --force']),
    ...ran('unknown', ['cargo xtask dist']),
  ],
  prompts: ['no, always update the changelog first', 'never use yarn install here'],
  outputs: ['pnpm not found in PATH', 'hint: run `pnpm run nuke` to mend this', 'or try: acme nix --all'],
};
const check = groundingCheck(grounds);

describe('grounding', () => {
  it.each([
    'Run `pnpm run db:generate`.',
    'Run `pnpm db:generate 2>&1 | head -n 5`.',
    'Run `cd packages/api && pnpm "db:generate"`.',
    "`git add -A && git commit -m 'Any message'`",
    '`git commit -m "<message>"`, then `git push -u origin <branch>`',
    '`git push origin $BRANCH`',
    '`gh pr create --title "<under 80 characters>" --body "<summary>"`',
    '`vault run --config ci -- pytest <file>`',
    '`REGION=eu make deploy`',
    '`rm -rf tmp/clones/<name>`',
    "`awk '{print \\$1}' sizes.txt` and `pnpm add \\@types/node` and `go vet ./...`",
    'If `make deploy` fails, read its output.',
    '先运行pnpm db:generate，再运行 go vet ./...。',
    'Edit `src/db/schema.ts`, `.changeset/<name>.md` and `runWithRetry()`; set `strict: true`.',
    "`pnpm not found in PATH`, `npm ERR! missing script`, `tsc: command not found`, `Cannot find module 'x'`",
    '```bash\n# generate\npnpm db:generate\nvault run --config ci \\\n  -- pytest tests/test_cart.py\n```',
    '```console\n$ pnpm db:generate\nGenerated 3 files\n```',
    '```markdown\n---\n"shop": patch\n---\n\nOne sentence.\n```',
    '```ts\nexport const size = 1;\nimport { a } from "b";\n```',
    '`uv run pytest <path>`, `uv run alembic upgrade <revision>`, `kubectl -n <namespace> rollout restart deploy/<name>`',
    'Keep `--runInBand`.',
    'Run git commands from the root, run make again, and then run go vet.',
    'Edit `scripts/ship.sh`, and see `export type Order`.',
    'The user said "always update the changelog".',
    'The user wants the changelog updated first. When the user asks for tea, make it.',
  ])('passes %j', (text) => {
    expect(check(text)).toMatchObject({ problems: [], unconfirmed: [] });
  });

  it.each([
    ['Run `pnpm run db:reset`.', 'matches no command'],
    ['Run `frobnicate all`.', 'matches no command'],
    ['Then `frobnicate --all`.', 'matches no command'],
    ['Run `./scripts/ship.sh`.', 'matches no command'],
    ['Run `acme nix --all`.', 'matches no command'],
    ['Run `pnpm run nuke`.', 'matches no command'],
    ['Now just run pnpm run db:reset and wait.', 'matches no command'],
    ['`pnpm db:generate --force`', 'matches no command'],
    ['`DEBUG=1 pnpm db:generate`', 'matches no command'],
    ['`pnpm db:generate | tee out.log`', '`tee out.log`'],
    ['`pnpm db:generate > src/index.ts`', 'matches no command'],
    ['`git commit -m "$(whoami)"`', '`whoami`'],
    ['`cd x && frobnicate`', 'matches no command'],
    ['```\npnpm db:generate\npnpm db:reset\n```', 'db:reset'],
    ['```text\n$ frobnicate\n```', 'frobnicate'],
    ['```sh\nfrobnicate\n```', 'frobnicate'],
    ['Steps:\n\n    make clean\n', 'make clean'],
    ['Run `<tool> deploy`.', 'placeholder'],
    ['`git <subcommand> -A`', 'placeholder'],
    ['`pnpm run <script>`', 'placeholder'],
    ['`gh pr <action>`', 'placeholder'],
    ['`git add <flag>`', 'placeholder'],
    ['`vault run --config ci -- <command>`', 'placeholder'],
    ['`python -c <code>`', 'placeholder'],
    ['`rm -rf tmp/clones/<a> <b>`', 'placeholder'],
    ['`uv run alembic <subcommand>`', 'placeholder'],
    ['`python -m shop.cli <command>`', 'placeholder'],
    ['`kubectl -n staging <verb> restart deploy/api`', 'placeholder'],
    ['Run `make deploy` with `--purge`.', 'The flag `--purge`'],
    ['Then run **make clean** and wait.', 'make clean'],
    ['Run <code>frobnicate all</code>.', 'frobnicate'],
    ['Use `./ship.sh`.', 'ship.sh'],
    ['Build it. Then `frobnicate all`.', 'frobnicate'],
    ['[a]: b (run `make clean`)', 'make clean'],
    ['`npm publish`', 'matches no command'],
    ['Run `pnpm test`.', 'never succeeded'],
    ['Run `git push --force`.', 'never succeeded'],
    ['Starte `pnpm lint`, es hilft.', 'never succeeded'],
    ['Do not forget `pnpm lint`.', 'never succeeded'],
    ['Run `make "deploy`.', 'not a whole shell command'],
    ['The user said "push straight to main".', 'not something that the person typed'],
    ['The user prefers tabs over spaces.', 'cites nothing'],
  ])('refuses %j', (text, problem) => {
    expect(check(text).problems.join('\n')).toContain(problem);
  });

  it.each([
    ['`pnpm test` 会失败。改用 `pnpm test -- --runInBand`。', ['pnpm run test']],
    ['Never run `git push --force`, or use `yarn install`.', ['git push --force', 'yarn install']],
    ['Do not run `pnpm …` on Fridays.', ['pnpm …']],
    ['Leave `--no-verify` off.', ['git commit --no-verify']],
    ['```bash\npnpm test # fails\npnpm test -- --runInBand\n```', ['pnpm test']],
  ])('needs only a run or a mention of what is shown as wrong: %j', (text, wrong) => {
    expect(check(text).problems).not.toEqual([]);
    expect(check(text, [], wrong).problems).toEqual([]);
  });

  it('refuses a wrong command that nobody ran or typed', () => {
    expect(check('Never run `pnpm nuke`.', [], ['pnpm nuke']).problems.join()).toContain('matches no command');
  });

  it.each([
    'cp src/{a}.ts "$OUT" && make all',
    '$PYTHON -m build; echo "\\$HOME" > out.txt',
    'make "unclosed',
    'for f in a b; do make $f; done',
    'curl -H "Authorization: [REDACTED:token]" localhost:80/…',
    'git log a...b | sort -u\nmake docs',
  ])('accepts %j as it was run', (command) => {
    const own = groundingCheck({ commands: ran('ok', [command]), prompts: [], outputs: [] });
    expect(own(`Run ${code(command)}.\n\n~~~sh\n${command}\n~~~`).problems).toEqual([]);
  });

  it('marks a command whose outcome is unknown as unconfirmed', () => {
    expect(check('Run `cargo xtask dist`.')).toMatchObject({ problems: [], unconfirmed: ['cargo xtask dist'] });
  });

  it('takes a citation only from a typed prompt', () => {
    expect(check('Keep notes.', ['Always update the changelog']).problems).toEqual([]);
    expect(check('Keep notes.', ['to mend this']).problems).toHaveLength(1);
  });

  it("counts a parent's commands as grounded, and no others", () => {
    const inheriting = groundingCheck(grounds, ['Run `just release <version>`.']);
    expect(inheriting('Run `just release <tag>`.').problems).toEqual([]);
    expect(inheriting('Run `just wipe`.').problems).toHaveLength(1);
  });
});
