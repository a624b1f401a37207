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

const ID =
  /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[A-Z]+-?\d+|#\d+|\d[\d.:_TZ-]*[a-zA-Z]{0,3})$/;
const TECHNICAL =
  /^(?:sha|md|base|utf|u?int|float|oauth|argon|pbkdf|aes|rsa|[ehr]s|ed|x|ipv|http|tls|win|python|node|net|pkcs|iso|rfc|v)-?\d+[a-z]{0,3}(?:-\w+)*$|^[a-z]\d{1,2}[a-z]\b/i;

/** A hash, a ticket, a version, a file, an option or a name from code, all of which have digits too. */
export function isNameOrId(value: string): boolean {
  if (ID.test(value) || TECHNICAL.test(value) || /^[-.@*]|\*$|\.[A-Za-z]{1,12}$|\d\.\d|^[\w.-]+@v?\d{1,2}$/.test(value))
    return true;
  const parts = value.split(/[_.-]+|(?<=[a-z\d])(?=[A-Z])/);
  const words = parts.filter((part) => /^(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})\d{0,2}$/.test(part)).length;
  return (
    words >= 2 &&
    parts.every((part) => /^(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})\d{0,2}$|^[A-Za-z]?\d{0,2}[a-zD]?$/.test(part)) &&
    words * 2 > parts.length
  );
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
