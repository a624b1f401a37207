import { kindOfTool } from '../common/tools.js';

/** A line that announces a tool call. */
export interface ToolLabel {
  name: string;
  /** The command, path or skill, when the label itself gives it. */
  argument?: string;
  /** The argument's backticks open on this line and close on a later one. */
  openSpan?: boolean;
  /** Set when the label carries a tick or a cross. */
  failed?: boolean;
}

const LEAD = '^(?:<details>)?(?:<summary>)?[^\\p{L}\\p{N}]{0,16}';
/** `**Tool: bash**`, `### Tool call: Bash`, `Tool use: **Bash**`. */
const WORDED = new RegExp(
  `${LEAD}(?:(?:used |using )?tool(?:[ _](?:use|call))?|工具|ツール)[*_ ]{0,3}[:：(][*_\` ]{0,5}([\\w.-]{1,60})`,
  'iu',
);
/** `### ✅ \`bash\``, `**🔧 Bash**`. */
const MARKED = /^(?:#{1,6} |\*\*)?[✅❌🔧🛠⚙]\ufe0f? ?[*`]{0,3}([\w.-]{1,60})[*`]{0,4}(?= *$|:? `)/u;
/** `• **Bash** \`git status\``. */
const WITH_SPAN = /^ {0,4}(?:[•*-] )?\*\*([\w-]{2,30}):?\*\*(?=:? `)/;

export function toolLabelOf(text: string): ToolLabel | undefined {
  const match = WORDED.exec(text) ?? MARKED.exec(text) ?? spanLabel(text);
  if (!match) return undefined;
  const label = {
    name: match[1] ?? '',
    failed: match[0].includes('❌') || (match[0].includes('✅') ? false : undefined),
  };
  const rest = text.slice(match[0].length);
  const span = /^[*`)]{0,3}[:\s—–-]{1,4}(`+)/.exec(rest);
  if (!span) return label;
  const end = rest.lastIndexOf(span[1] ?? '');
  const argument = rest.slice(span[0].length, end).trim();
  return end < span[0].length ? { ...label, openSpan: true } : { ...label, argument };
}

/** Answers are full of lists such as "- **Update**: `x` now…", so this form must name a tool and hold nothing else. */
function spanLabel(text: string): RegExpExecArray | undefined {
  const match = WITH_SPAN.exec(text);
  const kind = match && kindOfTool(match[1] ?? '');
  if (!match || !kind) return undefined;
  return kind === 'shell' || (text.endsWith('`') && !/^(?:update|create|replace)$/i.test(match[1] ?? ''))
    ? match
    : undefined;
}
