import { isCommonProgram, takesSubcommand } from '../../common/shell/programs.js';
import { forbids, type Passage } from './passages.js';

/** What a skill says of a command: that it works, that it fails, or only that it exists. */
export type Stance = 'works' | 'fails' | 'mentions';

export interface Claim {
  command: string;
  stance: Stance;
}

/** What the conversations show, which helps to tell a command from other text. */
export interface Vocabulary {
  programs: ReadonlySet<string>;
  /** Whether the text is part of some tool's output, or a word of some command. */
  isQuoted(text: string): boolean;
}

const SHELLS = /^(?:(?:ba|z|fi|k)?sh|shell|shellscript|console|shell-session|terminal|powershell|pwsh|ps1|cmd|bat)$/;
const ORDERED = /(?:\b(?:re-?run|run|execute|invoke)(?: it with| this| first)?|运行|执行)[:：]?\s*$/i;
const NEXT_STEP = /(?:^|[.,;] )(?:then|next|finally|(?:finish|start|begin) with),? $/i;
const USED = /\b(?:use|call|via) $/i;
const SCRIPT_FILE = /\.(?:sh|bash|ps1)$/;
const ADVISED =
  /(?:^|[:,→—] ?|\b(?:so|and|just|to|must|should|always|first) )(?:re-?run|run|execute|invoke|use|try|retry|call|switch to|replace)\b|\b(?:then|instead|fix(?:ed)?|cured?|solved?|resolved?|workaround|solution)\b|运行|执行|改用/i;
const CONDITION = /\b(?:if|when|whenever|after)\b[^,:]*/gi;
const CURES = /^\s*(?:instead|first|works|passes|succeeds|fixes|cures|mends|solves|resolves|clears)\b/i;
const BLAMED = /\b(?:by|from|in|fail\w*|seen|cause\w*)[:：] ?$/i;
const FAILS =
  /^\s*(?:[;,:] (?:it|which|that) )?(?:(?:always|often|still|also|will|alone)\s+)*(?:fail(?:s|ed)?|errors|breaks|crashes|does(?: not|n['’]t) work)\b/i;
const CONDITIONAL = /\b(?:if|when|whenever|unless|until|should|where)\b[^.;:]*$/i;
const FAILING_COMMENT = /(?:^|\s)#\s*(?:this )?(?:fails?|wrong|bad|broken|does not work|don['’]t|❌|✗)/i;
const ERROR_TEXT =
  /^\S+ (?:ERR|WARN|error|warn(?:ing)?|fatal)\b|^[\w .:-]+ (?:not found|failed|is not|cannot|exited with)\b/i;
const SOURCE_CODE =
  /^\S+ (?:[=+]?=|=>|\{|\*|const\b|default\b|function\b|class\b|type (?:\w+ =|[A-Z{])|interface\b|enum\b|async\b)|^[\w.]+\(/;
const IN_PROSE =
  /\b(?:(?:npm|pnpm|yarn|bun) run|npx|bunx|uvx) [a-z][\w:@/-]*\w|\b[a-z][\w-]*(?: [a-z][\w:-]*){0,2} --[a-z][\w-]*/g;
const ORDERED_IN_PROSE = /\b(?:[Rr]e-?run|[Rr]un|[Ee]xecute) ["“']?([a-z][\w-]*) ((?:run |exec )?[a-z][\w:-]*\w)/g;
/** After a program's name, these go on with the sentence, as in "run git commands from the root". */
const NO_SUBCOMMAND =
  /^(?:\w+(?:s|ly|ed|ing)|again|after|and|at|before|but|by|first|for|from|here|if|in|inside|instead|itself|last|on|once|only|or|so|then|there|through|to|under|until|via|when|where|while|with|without|yourself|command|sure|the|it)$/;

/** Every command that the passages show, wherever it stands. */
export function claimsOf(passages: Passage[], vocabulary: Vocabulary): Claim[] {
  return passages.flatMap((passage) => {
    if (passage.kind === 'block') return blockClaims(passage, vocabulary);
    if (passage.kind === 'prose') return proseClaims(passage);
    const command = passage.text.trim().replace(/^\$ /, '');
    const isOrdered = isOrder(command, passage.before) && !forbids(passage.before);
    return isCommand(command, vocabulary, isOrdered) ? [{ command, stance: inlineStance(passage) }] : [];
  });
}

function isOrder(command: string, before: string): boolean {
  if (ORDERED.test(before)) return true;
  if (SCRIPT_FILE.test(command)) return USED.test(before) || NEXT_STEP.test(before);
  return NEXT_STEP.test(before) && /^[a-z][\w-]*(?: [a-z][\w:-]*)+$/.test(command);
}

function inlineStance({ before, after, section }: Passage): Stance {
  if (forbids(before)) return 'mentions';
  if (FAILS.test(after)) return CONDITIONAL.test(before) ? 'mentions' : 'fails';
  return section.startsWith('pitfall') && !isCure(before, after) ? 'mentions' : 'works';
}

/** A pitfall names commands that go wrong as well as cures. Only its own sentence tells which one is. */
function isCure(before: string, after: string): boolean {
  const clause = before.split(/[.;] |[。；]/).at(-1) ?? '';
  const standsAlone = /[:：→—] ?$/.test(clause) && /^\s*(?:[.,;。]|$)/.test(after) && !BLAMED.test(clause);
  return ADVISED.test(clause.replace(CONDITION, '')) || CURES.test(after) || standsAlone;
}

function blockClaims(block: Passage, vocabulary: Vocabulary): Claim[] {
  const lines = block.text.replace(/\\\n\s*/g, ' ').split('\n');
  const stance = /\b(?:fails|does not work)[^.]*:\s*$/i.test(block.before) && !CONDITIONAL.test(block.before);
  const prompted = lines.filter((line) => /^\s*\$ /.test(line)).map((line) => line.replace(/^\s*\$ /, ''));
  const isScript = SHELLS.test(block.language ?? '') && prompted.length === 0;
  const isOrdered = ORDERED.test(block.before) && !block.language;
  const claims: Claim[] = [];
  const script: string[] = [];
  for (const [index, line] of lines.entries()) {
    const command = line.trim().replace(/^\$ /, '');
    if (!isScript && !prompted.includes(command) && !isCommand(command, vocabulary, isOrdered)) continue;
    const above = lines[index - 1]?.trim() ?? '';
    const fails = stance || FAILING_COMMENT.test(line) || (above.startsWith('#') && FAILING_COMMENT.test(above));
    if (fails) claims.push({ command, stance: 'fails' });
    else if (isScript) script.push(line);
    else claims.push({ command, stance: 'works' });
  }
  // A script is parsed whole, so that a here-document or a loop stays in one piece.
  return isScript ? [...claims, { command: script.join('\n'), stance: 'works' }] : claims;
}

/** Outside backticks, only what can be nothing but a command. */
function proseClaims({ text }: Passage): Claim[] {
  const unmistakable = [...text.matchAll(IN_PROSE)].flatMap(([found]) => {
    const words = found.split(' ');
    const start = words.findIndex(isCommonProgram);
    return start < 0 ? [] : words.slice(start).join(' ');
  });
  const ordered = [...text.matchAll(ORDERED_IN_PROSE)]
    .filter(({ 1: program = '', 2: rest = '' }) => takesSubcommand(program) && !NO_SUBCOMMAND.test(rest))
    .filter(({ index }) => !forbids(text.slice(0, index)))
    .map(([, program, rest]) => `${program} ${rest}`);
  return [...unmistakable, ...ordered].map((command) => ({ command, stance: 'mentions' }));
}

function isCommand(text: string, vocabulary: Vocabulary, isOrdered: boolean): boolean {
  if (text.startsWith('#')) return false;
  if (/\$\([a-z]/.test(text)) return true;
  const [first = '', ...rest] = text.replace(/^\(?(?:[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|\S*)\s+)*/, '').split(/\s+/);
  const isScript = /^\.{1,2}\/[\w./-]+$/.test(first) || SCRIPT_FILE.test(first);
  if (rest.length === 0) {
    const isBare = first === text;
    if (!isBare) return /^[a-z.]/.test(first);
    if (isScript) return isOrdered;
    return isOrdered && /^[a-z][\w:-]*$/.test(first) && !vocabulary.isQuoted(first);
  }
  const hasOperator = /(?:&&|\|\|?|;)\s*[a-z.]/.test(text);
  if (/^[<${]/.test(first)) return isOrdered || rest.some((word) => /^--?[a-z]/.test(word));
  if (/(?:&&|\|\|?|;)\s*(\S+)/.exec(text)?.slice(1).some(isCommonProgram)) return true;
  if (!/^[a-z_.~/][\w./+~-]*$/.test(first) || SOURCE_CODE.test(text)) return false;
  if (!isOrdered && !hasOperator && ERROR_TEXT.test(text)) return false;
  const program = first.slice(first.lastIndexOf('/') + 1);
  if (isOrdered || isScript || isCommonProgram(program) || vocabulary.programs.has(first)) return true;
  return rest.some((word) => /^(?:--?[a-z]|&&$)/.test(word)) && !vocabulary.isQuoted(text);
}

/** Long flags that stand alone in a code span, as in "add `--force`". One that its sentence warns of is left out. */
export function flagsOffered(passages: Passage[]): { flag: string; isPitfall: boolean }[] {
  return passages.flatMap(({ kind, text, before, section }) => {
    const flag = kind === 'inline' && /^--[a-z][\w-]+/.exec(text)?.[0];
    const isWarning = /\b(?:not|never|avoid|without|no)\b|n['’]t|不要|别|禁止/i.test(
      before.split(/[.;:] |[。；]/).at(-1) ?? '',
    );
    return flag && !isWarning ? { flag, isPitfall: section.startsWith('pitfall') } : [];
  });
}
