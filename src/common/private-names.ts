export interface PrivateName {
  text: string;
  /** What is written in its place. */
  standIn?: string;
}

const STAND_IN = '<name>';
/** Scripts whose words have spaces between them, so that a name inside a longer word is no name. */
const LETTER = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])\p{L}/u;

/** In any letter case, and with any separators: `Acme Bank` is in `acme-bank`, `ACME_BANK` and `AcmeBankClient`. */
export function holdsName(text: string, name: string): boolean {
  return replaceName(text, name, '\0') !== text;
}

export function withStandIns(text: string, names: PrivateName[]): string {
  return names
    .toSorted((a, b) => b.text.length - a.text.length)
    .reduce((masked, { text: name, standIn = STAND_IN }) => replaceName(masked, name, standIn), text);
}

/** For a description or a skill's name, which may hold no `<placeholder>`. */
export function withPlainStandIns(text: string, names: PrivateName[]): string {
  const plain = names.map(({ text: name, standIn = STAND_IN }) => ({
    text: name,
    standIn: standIn.replace(/[<>]/g, ''),
  }));
  return withStandIns(text, plain);
}

function replaceName(text: string, name: string, standIn: string): string {
  const parts = name
    .normalize()
    .split(/[\s_.-]+/)
    .filter(Boolean);
  if (parts.length === 0) return text;
  const pattern = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('[\\s_.-]{0,3}');
  const normal = text.normalize();
  const replaced = normal.replace(new RegExp(pattern, 'giu'), (found: string, at: number) => {
    const isWhole = isBoundary(normal[at - 1], found[0]) && isBoundary(found.at(-1), normal[at + found.length]);
    return isWhole ? standIn : found;
  });
  return replaced === normal ? text : replaced;
}

function isBoundary(left = '', right = ''): boolean {
  return !LETTER.test(left) || !LETTER.test(right) || (/\p{Ll}/u.test(left) && /\p{Lu}/u.test(right));
}
