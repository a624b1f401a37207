import { isLookingProgram } from '../../../common/shell/programs.js';
import { wordSet } from '../../../common/text/word-set.js';

// What is common knowledge about common tools. Whatever is not listed here is taken to be particular to a project.

/** Run the next program unchanged. */
export const TRANSPARENT = wordSet('time timeout gtimeout nice nohup command exec env sudo caffeinate stdbuf');

/** Find and run a tool, as `program` or `program subcommand`. */
export const RUNNERS = wordSet(
  'npx bunx uvx pnpx pnpm:exec pnpm:dlx yarn:dlx yarn:exec npm:exec bun:x uv:run poetry:run pipenv:run pdm:run ' +
    'hatch:run rye:run pixi:run bundle:exec python:-m python3:-m go:tool',
);
export const INTERPRETERS = wordSet('python python3 node tsx ts-node bash sh zsh ruby perl php deno swift pwsh');
export const SCRIPT_MANAGERS = wordSet('npm pnpm yarn bun turbo lerna composer mise');
/** Tools that a package manager runs by their bare name, as it does a script. */
export const PACKAGE_BINARIES = wordSet(
  'prisma drizzle-kit knex typeorm sequelize turbo nx lerna playwright cypress wrangler supabase expo tauri astro next nuxt vite',
);
/** Build tools that take tasks, as `:module:taskName` or `plugin:goal`. */
export const TASK_TOOLS = wordSet('gradle gradlew mvn mvnw');
export const CHECK_TASK =
  /^(?:test|assemble|compile|lint|check|build|verify|package|detekt|ksp|kapt|connected)|(?:Check|Test|Tests)$/;
/** Short forms of a subcommand. */
export const ALIASES: Record<string, string> = { 'rails g': 'generate', 'rails s': 'server', 'rails c': 'console' };

/** Names that can only be a program, so that an unknown word before one is a wrapper. */
export const WRAPPABLE = wordSet(
  'git gh npm pnpm yarn bun npx cargo make python python3 pytest cat grep ls read docker tsc',
);

/** Tools whose commands are two words deep. */
export const NESTED = wordSet(
  'gh glab aws az gcloud docker:compose docker:context docker:image docker:volume docker:network kubectl:config go:mod uv:pip prisma:migrate prisma:db supabase:db supabase:migration ' +
    'supabase:functions supabase:gen wrangler:pages wrangler:d1 dotnet:ef xcrun:simctl kubectl:rollout git:worktree',
);

/** Options that come before the subcommand and take a value. */
export const EARLY_OPTIONS = wordSet(
  '-C -c -f -F -w -n -p --filter --prefix --cwd --workspace --dir --file --namespace --context --env-file --profile --directory --with --project',
);

/** Options of a build or test command that a newcomer would have to find out about. */
export const TELLING_OPTIONS = wordSet(
  '-tags --features --config --env --env-file --profile -scheme --settings --test-threads --runInBand --legacy-peer-deps',
);
export const PLAIN_VARIABLES =
  /^(?:CI|NO_COLOR|FORCE_COLOR|TERM|PAGER|LANG|LC_\w+|GIT_\w+|DEBUG|RUST_BACKTRACE|RUST_LOG|IFS)$/;

/** Checks that any agent runs after an edit. */
export const CHECKS =
  wordSet(`test tests lint build typecheck type-check check-types check fmt format vet clippy compile
  analyze tsc pytest unittest jest vitest mocha eslint prettier ruff mypy pyright black flake8 isort biome oxlint rspec
  rubocop phpunit phpstan golangci-lint gofmt gofumpt goimports staticcheck swiftlint swiftformat shellcheck ctest
  pint php-cs-fixer psalm credo pylint stylelint markdownlint knip govulncheck py_compile nextest vue-tsc svelte-check xcodebuild ninja assembledebug`);
export const CHECK_VARIANT = /^(?:test|lint|format|fmt|check|typecheck)[:_-]|[:_-](?:test|lint|check|typecheck)$/;

/** Everyday housekeeping, as a program or a package manager's subcommand. */
export const CHORES =
  wordSet(`mkdir rm rmdir mv cp touch chmod ln source . export unset tar unzip zip gzip brew apt apt-get pip
  pip3 install i ci add remove uninstall update upgrade sync get fetch tidy download list ls info why outdated audit doc version-check
  dev start clean init pm show help`);
export const EVERYDAY_GIT =
  wordSet(`add commit push pull fetch checkout switch branch stash merge rebase reset restore rm mv
  config clone init clean apply check-ignore merge-base rev-list cat-file ls-remote cherry-pick revert`);
export const PACKAGE_TOOLS = wordSet(
  'npm pnpm yarn bun uv poetry cargo go bundle composer mix dotnet flutter dart swift make just gradle gradlew mvn mvnw',
);

/** General-purpose tools: using one says little, unless the person asked for it. */
export const WELL_KNOWN =
  wordSet(`gh glab git curl wget kill pkill killall open xdg-open osascript sqlite3 psql mysql ssh scp
  nc dig ping netstat ss defaults plutil log claude codex grpcurl http wscat redis-cli mongosh adb java uvicorn
  gunicorn`);
/** Subcommands that show something, or start the program to try it. */
export const INSPECTING =
  wordSet(`ps logs get describe inspect images status list ls view show top version whoami routes tree runner console
  shell dbshell tinker query stats search explain dependencies current history heads doctor showmigrations route:list
  tasks serve server runserver preview watch`);

/** Of well-known tools, the commands that end a job, around which each project has steps of its own. */
export const FINISHING = /^(?:gh|glab) (?:pr|mr|release|workflow) (?:create|merge|run)$/;

/** Tools whose target is what a newcomer would not know: which database, host or port. */
export const TARGETS: Record<string, RegExp> = {
  curl: /(?:localhost|127\.0\.0\.1):\d+/,
  sqlite3: /^[\w./-]+\.(?:db|sqlite3?)$/,
  ssh: /^[\w.@][\w.@-]*$/,
};

export const BUILD_OUTPUT =
  /^(?:dist|build|out|target|coverage|node_modules|\.next|\.turbo|\.cache|__pycache__|tmp|~.*)(?:\/\W.*)?$/;

export const PLAIN_WORD = /^[a-z][\w:-]*$/i;

export function isKnownProgram(program: string): boolean {
  const lists = [WRAPPABLE, WELL_KNOWN, CHORES, CHECKS, PACKAGE_TOOLS, SCRIPT_MANAGERS, INTERPRETERS];
  return isLookingProgram(program) || lists.some((list) => list.has(program));
}
