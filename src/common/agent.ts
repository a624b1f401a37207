import { isatty } from 'node:tty';

export const PERSON_ONLY = 'only the person can do that, in a terminal of their own, and an agent ran this command.';

/** What Claude Code, Codex, Gemini CLI, OpenCode and Cursor set for the commands that they run. */
const VARIABLES = [
  'CLAUDE_CODE_CHILD_SESSION',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'GEMINI_CLI',
  'OPENCODE',
  'CURSOR_AGENT',
];

/** The variable which shows that a coding agent started this process. */
export function agentVariable(env: NodeJS.ProcessEnv): string | undefined {
  // An editor's extension sets this one in the person's own terminal too. Claude Code gives its commands no terminal.
  return [...(isatty(0) ? [] : ['CLAUDECODE']), ...VARIABLES].find((name) => env[name]);
}
