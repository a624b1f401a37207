import type { Fence } from './blocks.js';

export interface FencedCommand {
  command: string;
  output?: string;
}

const SCRIPT_LANGUAGE = /^(?:bash|sh|shell|zsh|fish|ksh|shellscript|shell-script|powershell|pwsh|ps1|cmd|bat)$/;
const SESSION_LANGUAGE = /^(?:console|terminal|(?:shell|sh|bash)-?session)$/;
const PROMPT = /^(?:\([\w.-]+\) )?(?:[\w.-]{1,64}@[\w.-]{1,64}[: ][^\s$%]{0,200} ?[$%]|\$) +(?=\S)/;
const HEREDOC = /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)/;

/** A script is one command. In a terminal session each line after a `$ ` is one, and what follows is its output. */
export function commandsIn({ language, body, closed }: Fence): FencedCommand[] {
  if (!closed) return [];
  const first = body.findIndex((line) => line.trim() && !line.trimStart().startsWith('#'));
  const isScript = SCRIPT_LANGUAGE.test(language);
  const mayBeSession = isScript || /^(?:text|txt|)$/.test(language);
  if (SESSION_LANGUAGE.test(language) || (mayBeSession && PROMPT.test(body[first] ?? ''))) return sessionCommands(body);
  return isScript && first >= 0 ? [{ command: body.slice(first).join('\n').trim() }] : [];
}

function sessionCommands(lines: string[]): FencedCommand[] {
  const commands: { typed: string[]; printed: string[] }[] = [];
  let heredoc: string | undefined;
  let continues = false;
  for (const line of lines) {
    const current = commands.at(-1);
    if (current && (heredoc || continues)) {
      const typed = line.replace(/^>(?: |$)/, '');
      current.typed.push(typed);
      if (typed.trim() === heredoc) heredoc = undefined;
    } else if (PROMPT.test(line)) {
      commands.push({ typed: [line.replace(PROMPT, '')], printed: [] });
      heredoc = HEREDOC.exec(line)?.[1];
    } else {
      current?.printed.push(line);
      continue;
    }
    continues = /(?:\\|&&|\|)$/.test(line.trimEnd());
  }
  return commands.map(({ typed, printed }) => ({
    command: typed.join('\n').trim(),
    output: printed.join('\n').trim() || undefined,
  }));
}
