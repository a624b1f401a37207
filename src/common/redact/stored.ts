import { findSecrets, redactSecrets } from './redact.js';

const PATH_KEY = /^(?:path|from|to|folder|library|dir|cwd|promotedTo)$/;
const TEXT_KEY = /^(?:text|command|output|quote|args|advice)$/;

/** Redacts every text in a stored value. Paths and ids stay, however random they look, since records hang on them. */
export function redactValue(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => redactValue(item, key));
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redactValue(item, name)]));
  }
  if (typeof value !== 'string' || (PATH_KEY.test(key) && value.startsWith('/'))) return value;
  const redacted = redactSecrets(value);
  if (redacted === value || /\s/.test(value) || TEXT_KEY.test(key)) return redacted;
  return findSecrets(value).every(({ kind }) => kind === 'high-entropy') ? value : redacted;
}

/** The same for the text of a JSON value. Any other text is redacted as it is. */
export function redactJson(text: string, key = '', indent?: number): string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return redactValue(text, key) as string;
  }
  const redacted = JSON.stringify(redactValue(value, key), null, indent);
  return redacted === JSON.stringify(value, null, indent) ? text : redacted;
}

/** The stretches of a file in which redaction changes something, with the line that each starts on, counted from 1. */
export function secretLines(text: string): { line: number; original: string; redacted: string }[] {
  const redacted = redactSecrets(text);
  if (redacted === text) return [];
  const [before, after] = [text.split('\n'), redacted.split('\n')];
  const found: ReturnType<typeof secretLines> = [];
  for (let from = 0, at = 0; at < after.length; at++) {
    const line = after[at] ?? '';
    // A key or a block becomes one token, so its lines are those up to the rest of the file.
    const isOneLine =
      before[from] === line || before.length - from === after.length - at || before[from + 1] === after[at + 1];
    const next = isOneLine ? from + 1 : before.findIndex((other, index) => index > from && other === after[at + 1]);
    const to = next < 0 ? before.length - (after.length - at - 1) : next;
    if (before[from] !== line)
      found.push({ line: from + 1, original: before.slice(from, to).join('\n'), redacted: line });
    from = to;
  }
  return found;
}

/** A stored copy of a file has lost its secrets. This puts back those that the file still holds. */
export function withSecretsOf(file: string, copy: string): string {
  if (!copy.includes('[REDACTED:')) return copy;
  if (redactSecrets(file) === copy) return file;
  const originals = secretLines(file);
  const restored = copy.split('\n').map((line) => {
    const index = originals.findIndex(({ redacted }) => redacted === line);
    return index < 0 ? line : originals.splice(index, 1)[0]?.original;
  });
  return restored.join('\n');
}
