import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';

/** One simple command inside a shell line. */
export interface Invocation {
  /** Leading `NAME=value` assignments. */
  env: string[];
  /** The program and its arguments, unquoted. Empty for a bare assignment. */
  words: string[];
  /** The same words as they were written. */
  written: string[];
  /** Files that its output is redirected to. */
  writesTo: string[];
  /** It reads the output of the command before it. */
  piped: boolean;
  /** Its output goes into a pipe, which hides its exit status. */
  feedsPipe: boolean;
  /** It runs inside `$(…)` or the like. */
  nested: boolean;
}

export interface ShellLine {
  /** In source order; one that is nested comes after the command that holds it. */
  invocations: Invocation[];
  /** The parser met bad syntax, so the list may be incomplete. */
  broken: boolean;
}

type Place = Pick<Invocation, 'piped' | 'feedsPipe' | 'nested'>;

export function parseShell(source: string): ShellLine {
  const script = parse(source);
  const invocations: Invocation[] = [];
  const hasSubstitutions = /\$\(|`|[<>]\(/.test(source);

  const visit = (node: SyntaxNode, place: Place): void => {
    if (node.type === 'Command') {
      invocations.push(toInvocation(node, place));
      if (hasSubstitutions)
        forEachChild(node, (child) => visit(child, { piped: false, feedsPipe: false, nested: true }));
    } else if (node.type === 'Pipeline') {
      for (const [index, command] of node.commands.entries()) {
        const feedsPipe = place.feedsPipe || index < node.commands.length - 1;
        visit(command, { nested: place.nested, piped: place.piped || index > 0, feedsPipe });
      }
    } else {
      forEachChild(node, (child) => visit(child, place));
      // A group's redirection, as in `{ a; b; } > file`, is one of its last command too.
      if ('redirects' in node) invocations.at(-1)?.writesTo.push(...node.redirects.flatMap(fileWritten));
    }
  };
  try {
    visit(script, { piped: false, feedsPipe: false, nested: false });
  } catch (error) {
    // Substitutions that are nested thousands deep exhaust the stack.
    if (error instanceof RangeError) return { invocations: [], broken: true };
    throw error;
  }
  return { invocations, broken: Boolean(script.errors?.length) };
}

function toInvocation(command: Command, place: Place): Invocation {
  const words = command.name ? [command.name, ...command.args] : [];
  return {
    env: command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : [])),
    words: words.map((word) => (word.type === 'Word' ? word.value : word.text)),
    written: words.map((word) => word.text),
    writesTo: command.redirects.flatMap(fileWritten),
    piped: place.piped,
    feedsPipe: place.feedsPipe,
    nested: place.nested,
  };
}

function fileWritten(redirect: Redirection): string[] {
  if (redirect.type !== 'Redirect' || !redirect.target || !redirect.operator.includes('>')) return [];
  return redirect.operator === '>&' && /^(?:\d+-?|-)$/.test(redirect.target.value) ? [] : [redirect.target.value];
}
