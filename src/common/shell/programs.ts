import { wordSet } from '../text/plain-words.js';

// Common knowledge of common programs. One that is not here is taken to be particular to a project.

/** They look at things, or are the shell's own small change. */
const LOOKING =
  wordSet(`ls cat head tail wc grep egrep rg ag find fd tree pwd cd pushd popd echo printf sed awk sort uniq
  cut tr diff cmp file stat du df which type whereis less more od xxd hexdump jq yq basename dirname realpath readlink
  date sleep true false test [ xargs tee nl column bat ps pgrep lsof printenv whoami uname strings read set exit wait :`);
export const GIT_LOOKING = wordSet(
  'status diff log show blame grep ls-files rev-parse remote reflog shortlog describe ls-tree',
);
const LOG_SUBCOMMANDS = wordSet('logs log view api');

export const SHELLS = wordSet('sh bash zsh dash ksh fish pwsh powershell');
export const INTERPRETERS = wordSet('node tsx ts-node python python3 ruby perl php');

/** They build, test or format, and do nothing else. */
export const CHECKERS =
  wordSet(`actionlint ava biome black c8 cc clang clang-format clang-tidy cmake commitlint coverage
  cspell ctest cypress detekt dprint esbuild eslint flake8 g++ gcc gofmt gofumpt goimports golangci-lint govulncheck
  hadolint isort javac jest knip ktlint markdownlint meson mocha mockgen mypy ninja nox nyc oxlint php-cs-fixer phpstan
  phpunit pint playwright pre-commit prettier protoc psalm publint py_compile pylint pyright pytest rollup rspec rubocop
  ruff rustc rustfmt shellcheck shfmt staticcheck stylelint svelte-check swiftformat swiftlint tox tsc tsup typedoc
  unittest vitest vue-tsc webpack xcodebuild yamllint`);

/** They run the scripts or tasks that a project declares. */
export const PACKAGE_MANAGERS = wordSet('npm pnpm yarn bun');
export const TASK_RUNNERS = wordSet('bazel gradle gradlew just lerna make mise mix mvn mvnw nx rake sbt task turbo');

const INSTALLERS = wordSet('bundle cargo composer deno dotnet go pdm pip pip3 pipenv pod poetry swift uv');

/** They run the program that follows, unchanged. */
export const WRAPPERS = wordSet('caffeinate command env exec gtimeout nice nohup stdbuf time timeout');
/** They run the program that follows, and download it if it is missing. */
export const FETCHERS = wordSet('bunx npx pnpx uvx bun:x npm:exec npm:x pipx:run pnpm:dlx yarn:dlx');
/** They run the program that follows from what the project has installed. */
export const RUNNERS = wordSet(`bundle:exec go:tool hatch:run pdm:run pipenv:run pixi:run pnpm:exec poetry:run
  python:-m python3:-m rye:run uv:run yarn:exec`);

/** Their subcommands have subcommands. */
export const TWO_LEVEL_TOOLS = wordSet('aws az gcloud gh glab');

const SUBCOMMAND_TOOLS = wordSet(`alembic ansible apt apt-get astro biome brew bundle cargo cdk changeset cmake composer
  conda dart deno docker docker-compose dotnet drizzle-kit expo firebase flutter fly flyctl flyway gem git go helm heroku
  java kubectl launchctl next nuxt pdm php pip pip3 pipenv pipx playwright pod podman poetry prisma pulumi rails ruff
  rustup sqlx supabase swift systemctl terraform tofu uv vercel vite vitest wrangler xcodebuild xcrun`);

/** Their first argument is data, never a subcommand. */
const PLAIN_TOOLS = wordSet(`chmod chown cp crontab curl dd dropdb export kill killall ln mkdir mkfs mongosh mv mysql nc
  open pkill psql reboot redis-cli rm rmdir rsync scp shred shutdown source sqlite3 ssh tar touch truncate unzip wget`);

/** Programs whose names turn up in sentences as plain words. */
const EVERYDAY_WORDS =
  wordSet(`black bundle changeset command coverage env exec export go just kill make mix next nice open
  pod source swift task time timeout touch truncate`);

export function isEverydayWord(program: string): boolean {
  return LOOKING.has(program) || EVERYDAY_WORDS.has(program);
}

export function isLookingProgram(program: string): boolean {
  return LOOKING.has(program);
}

/** Its argument is another program. */
export function isLauncher(program: string): boolean {
  return WRAPPERS.has(program) || FETCHERS.has(program) || /^(?:sudo|doas|eval|xargs)$/.test(program);
}

export function takesSubcommand(program: string): boolean {
  return [SUBCOMMAND_TOOLS, TWO_LEVEL_TOOLS, PACKAGE_MANAGERS, TASK_RUNNERS].some((list) => list.has(program));
}

export function installsDependencies(program: string): boolean {
  return PACKAGE_MANAGERS.has(program) || INSTALLERS.has(program);
}

export function isCommonProgram(program: string): boolean {
  const lists = [LOOKING, SHELLS, INTERPRETERS, CHECKERS, PLAIN_TOOLS];
  return isLauncher(program) || takesSubcommand(program) || lists.some((list) => list.has(program));
}

/** Whether a command's output is someone else's text: a file, a diff or a log. */
export function onlyShows([program = '', ...args]: string[]): boolean {
  if (program === '' || LOOKING.has(program) || program === 'journalctl') return true;
  if (program === 'git') return args.slice(0, 3).some((word) => GIT_LOOKING.has(word));
  if (args.slice(0, 3).some((word) => LOG_SUBCOMMANDS.has(word))) return true;
  // A wrapper around one of the above.
  return (args[0] === 'git' || args[0] === 'grep' || args[0] === 'read') && onlyShows(args);
}
