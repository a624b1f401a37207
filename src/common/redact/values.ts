const REFERENCE =
  /^(?:\\?\$(?:[{(]|[A-Za-z_]+$|[A-Z_][A-Z0-9_]*\b|\d$|env:)|%\w+%$|%s$|\{|<|`|\[REDACTED|[~.]{1,2}\/|\/[A-Z]?[a-z]+(?:\/|$)|\.[*+]|op:\/\/|env\(|(?:process|os|import\.meta|env|secrets|var|self|this|config|settings)\.[A-Za-z_])/;
const PLACEHOLDER =
  /^(?:[\W_]+|x+|true|false|null|nil|none|undefined|yes|no|on|off|string|str|number|boolean|bool|int|any|text|required|optional|redacted|bearer|basic|include|omit|same-origin|inherit|read|write|your[\w -]*)$/i;
const CODE = /^\+?[A-Za-z_$][\w$]*(?:(?:\??\.[A-Za-z_$][A-Za-z_$]*)+!?$|(?:\??\.[\w$]+)*[([<])/;
const WORDS = /[A-Z]?[a-z]{4,}|[A-Z]{6,}|[0-9a-f]{8,}/g;

/** False for what only stands for a secret: a variable, a placeholder, a type, the path of a file. */
export function isLiteral(value: string): boolean {
  return !REFERENCE.test(value) && !PLACEHOLDER.test(value);
}

/** An expression such as `user.token` or `readToken()`. */
export function isCode(value: string): boolean {
  return CODE.test(value.slice(0, 200));
}

/** Unlike a word of a sentence or a name in a program. */
export function isUnwordlike(value: string): boolean {
  return value.length >= 6 && (/\d|[A-Za-z][!@#$%^&*+][A-Za-z]/.test(value) || /^[a-z]{20}[a-z]*$/i.test(value));
}

/** Random base 64 keeps jumping between capitals, small letters and digits, and spells next to nothing. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, 200);
  if (!/[A-Z]/.test(sample) || !/[a-z]/.test(sample) || /^sha\d+-/.test(sample)) return false;
  const runs = sample.match(/[A-Z]+|[a-z]+|\d+/g)?.length ?? 0;
  const separators = sample.match(/[/_-]/g)?.length ?? 0;
  const spelt = sample.length - sample.replace(WORDS, '').length;
  const mostSpelt = /\d/.test(sample) ? 0.45 : 0.25;
  return runs - separators > sample.length * 0.36 && spelt < sample.length * mostSpelt;
}
