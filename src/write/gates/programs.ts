const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Their first argument is data, never a subcommand. */
export const PLAIN_TOOLS = setOf(`
  awk bash cat cd chmod chown cp curl dd diff du echo eslint export find grep head jest jq kill killall ln ls lsof mkdir
  mv mypy nc node open pkill prettier printenv psql pytest python python3 rg rm rmdir rsync ruby scp sed sh sleep source
  sqlite3 ssh tail tar tee touch tsc tsx unzip wc wget which zsh`);

/** Their argument is another program. */
export const LAUNCHERS = setOf('bunx command doas env eval exec nice nohup npx pnpx rtk sudo time timeout uvx xargs');

/** Their subcommands have subcommands. */
export const TWO_LEVEL_TOOLS = setOf('aws az gcloud gh glab');

const SUBCOMMAND_TOOLS = setOf(`
  alembic ansible apt apt-get bazel biome brew bun bundle cargo cmake composer conda dart deno docker docker-compose dotnet
  drizzle-kit firebase flutter fly flyctl flyway gem git go gradle helm heroku java just kubectl launchctl make mix mvn npm nx php pip pip3 pipx pnpm pod
  podman poetry prisma pulumi rails rake ruff rustup sqlx supabase swift systemctl terraform turbo uv vercel vite vitest wrangler xcodebuild
  xcrun yarn`);

/** Common programs, by which a code span is known for a command even when no conversation ran it. */
export function isCommonProgram(word: string): boolean {
  return [PLAIN_TOOLS, LAUNCHERS, TWO_LEVEL_TOOLS, SUBCOMMAND_TOOLS].some((programs) => programs.has(word));
}

export function takesSubcommand(word: string): boolean {
  return SUBCOMMAND_TOOLS.has(word) || TWO_LEVEL_TOOLS.has(word);
}
