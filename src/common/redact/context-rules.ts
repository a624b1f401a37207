import { COMMAND_RULES } from './command-rules.js';
import { FOREIGN_PASSWORD } from './loose-rules.js';
import { ARGUMENT, QUOTED, type Rule, type RuleSet } from './rule.js';
import { isCode, isLiteral, isNameOrId, isUnwordlike, looksRandom } from './values.js';

const VALUE = String.raw`(?:${QUOTED}|["']?((?:[^\s"'\x60;|\\&,)}]|[&,)}](?=[\w!@#$%^*])(?![\w-]{1,40}[=:])|[;|](?=[\w!@#$%^*])(?![\w -]{1,40}=|[a-z]{2,8} [a-z.-])){1,20000}))`;

const PASSWORD_NAME = `passw(?:or)?d|passphrase|passcode|${FOREIGN_PASSWORD}|(?<![a-z](?<!db|pg|sql|ssh|ftp|smtp|admin|root|user))pass|(?<!old)pwd|(?<![a-z])(?:pw|psk)`;
const SECRET_NAME = `${PASSWORD_NAME}|secret(?:_key_base)?|token|credentials?|key|(?<![a-z])auth|[_-]pat|[_-]salt|[_-]pin`;
/** The rest of a name, as in `TOKEN_GITHUB` and `apiKeys`, unless it ends in a secret's name itself. */
const NAME_SUFFIX = String.raw`(?![\w.-]{0,40}(?:passw(?:or)?d|pass|pwd|secret|token|key)s?\b)([\w.-]{0,40})`;
const PLAIN_SUFFIX = /^(?:_?\d{1,2}|_(?:prod|production|staging|dev|test|live|local|old|new|value|b64|base64))?$/i;
/** With one of these, a name says something about a secret and does not hold it. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|ur[il]|endpoint|name|id|arn|ref|len|length|size|count|limit|ttl|type|kind|header|field|label|prefix|policy|regex|pattern|mode|method|algorithm|expir\w*|timeout|version|provider|helper|store|backend|command|user|host|domain|error|message|text|hint|prompt|env|var|at)s?$/i;
const SEPARATOR = String.raw`[ \t]{1,20}=(?!=)[ \t]{0,20}|=(?![=>])|[ \t]{0,20}(?::=|=>|:(?!:)|：)(?:\*\*)?[ \t]{0,20}`;
const IS_PASSWORD = new RegExp(`pass|pw|psk|${FOREIGN_PASSWORD}`, 'i');
// As in `password: string = "…"`.
const TYPE = '(?:: ?&?(?:string|str)(?= ?=))?';
// A name and its value as two arguments, two fields or two cells.
const PAIR = String.raw`\\?["'], ?(?=\\?["'](?!value\\?["']))|\\?["']?(?:,\s{0,40}|\s{1,40})\\?["']?value\\?["']?[:=] ?| {1,40}\| {1,40}|:\r?\n {0,20}(?=\S{1,200}(?:\r?\n|$))`;
const SECRET_KEY =
  /(?:api|access|secret|private|auth|signing|encryption|license|master|account|app|client|service|role|admin|subscription)[ _.-]?key$/i;

const HEADER_RULES: Rule[] = [
  {
    kind: 'authorization',
    pattern:
      /authorization\\?["']?\s?[:=]\s{0,3}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey|negotiate) +)?([^\s"'`\\,;]+)/gi,
    accept: (value, [whole]) =>
      isLiteral(value) && !isCode(value) && (isUnwordlike(value) || /(?:bearer|basic) +\S{8}/i.test(whole)),
  },
  { kind: 'authorization', pattern: /\bbearer +([\w.~+/=-]{12,20000})/gi, accept: isUnwordlike },
  {
    kind: 'cookie',
    pattern: /cookie(?:\\?["']?: ?| )\\?["']?([\w.-]{1,80}=[^\s"'`\\;]+(?:; ?[\w.-]{1,80}=[^\s"'`\\;]*){0,100})/gi,
    accept: (value) => !/^[^=]+=[$<{.…]/.test(value),
  },
];

const NAMED_RULES: Rule[] = [
  {
    // A YAML block, and a list in YAML or JSON.
    kind: (match) => kindOf(match[1] ?? ''),
    pattern: new RegExp(
      String.raw`(${SECRET_NAME})${NAME_SUFFIX}\\?["']? ?[:=] ?(?:[|>][+-]?\r?\n( {1,40})(\S[^\r\n]{0,2000}(?:\r?\n\3[^\r\n]{1,2000}){0,100})|\r?\n( {0,40}- )([^\r\n]{1,500}(?:\r?\n\5[^\r\n]{1,500}){0,100})|\[\s{0,40}((?:\\?["'][^\s"']{1,500}["'],?\s{0,40}){1,50})(?=\]))`,
      'gi',
    ),
    accept: (value, { 1: name = '', 2: suffix = '', 3: isBlock, input, index }) => {
      if (!/^(?:s?$|s?[_.-]|[A-Z])/.test(suffix) || isAboutASecret(suffix) || !isLiteral(value.replace(/^\\?["']/, '')))
        return false;
      const isSecret =
        !/^(?:key|auth)$/i.test(name) || SECRET_KEY.test(input.slice(Math.max(0, index - 20), index) + name);
      const [first = ''] = value.match(/[^\s"'\\,]+/) ?? [];
      return (
        isSecret &&
        ((Boolean(isBlock) && IS_PASSWORD.test(name)) ||
          (isUnwordlike(first) && (Boolean(isBlock) || !isNameOrId(first))))
      );
    },
  },
  {
    kind: (match) => kindOf(match[1] ?? ''),
    pattern: new RegExp(
      String.raw`(${SECRET_NAME})${NAME_SUFFIX}${TYPE}(?:\\?["']|\*\*)?(?:\](?<!REDACTED:[a-z-]{1,24}\]))?(${SEPARATOR})${VALUE}`,
      'gi',
    ),
    accept: isAssignedSecret,
  },
];

const TOLD_RULES: Rule[] = [
  {
    kind: (match) => kindOf(match[1] ?? ''),
    pattern: new RegExp(
      `(${PASSWORD_NAME}|secret|token|(?:api|access|secret|private)[_-]?key)(?:${PAIR})${VALUE}`,
      'gi',
    ),
    accept: looksLikePassword,
  },
  {
    kind: (match) => kindOf(match[1] ?? ''),
    pattern: new RegExp(
      String.raw`(?<![\w-])--(?!no-|with-|ask-)((?:[a-z]{1,20}-){0,3}(?:password|passwd|passphrase|pass|secret|token|(?:api|access|secret|auth|private)-?key)) +(?!-)${ARGUMENT}`,
      'g',
    ),
    accept: (value, match) =>
      isLiteral(value) && (isUnwordlike(value) || (IS_PASSWORD.test(match[1] ?? '') && !isCommonWord(value))),
  },
  {
    kind: 'password',
    pattern: new RegExp(`(?:identified by|(?:with|encrypted|login) password|password is) (?=["'])${ARGUMENT}`, 'gi'),
    accept: isLiteral,
  },
  { kind: 'password', pattern: new RegExp(`-pass(?:in|out|word)? pass:${ARGUMENT}`, 'g'), accept: isLiteral },
  { kind: 'password', pattern: /<(?:password|secret|token|apikey)>([^<\n]{1,200})(?=<\/)/gi, accept: isLiteral },
  { kind: 'password', pattern: /\blogin\s{1,9}\S{1,100}\s{1,9}password +(\S+)(?=\r?\n|$)/g, accept: isLiteral },
  {
    kind: (match) => kindOf(match[1] ?? ''),
    pattern: new RegExp(
      String.raw`(passw(?:or)?d|passphrase|\bpw|${FOREIGN_PASSWORD}|secret|token|(?:api|access)[ _-]?key)(?:(?: (?:for|of|to|on)(?: [\w.@-]{1,40}){1,3})? (is|was|to|ist|est|es|é)(?: now)?:?|['’]s| [-–—])? +(["'\x60]?)([^\s"'\x60]*[^\s"'\x60.,;:)?])`,
      'gi',
    ),
    accept: isToldSecret,
  },
  {
    kind: 'password',
    pattern:
      /\b(?:use|with|try) ["'`]?([^\s"'`]{6,200})(?=["'`]? (?:as|for) (?:the |my |your |a )?(?:\w{1,20} )?(?:password|token|key)\b)/gi,
    accept: looksLikePassword,
  },
  {
    kind: 'password',
    pattern:
      /(?:\b(?:log ?in|sign ?in) (?:with|as|using|is)|\b(?:cred(?:ential)?s|login)(?: are:?|:)) [\w.@+-]{1,60}(?: ?\/ ?|:)([^\s"'`]*[^\s"'`.,;:)?])/gi,
    accept: looksLikePassword,
  },
  {
    kind: 'password',
    pattern: /auth ?[=(] ?\(?["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})(?=["']\))/gi,
    accept: isLiteral,
  },
  { kind: 'api-key', pattern: /\b(?:the|this|my|our|new) key(?: is)?:? ["'`]?((?:0x)?[\da-f][\da-f-]{31,200})/gi },
  {
    kind: 'secret',
    pattern: /(?:mnemonic|(?:seed|recovery)[ _]phrase)(?: is|["']? ?[=:]) ?["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})/gi,
  },
  {
    kind: 'password',
    pattern:
      /(?:密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호)(?:\p{sc=Han}{0,6}[是为為成]|[はを는은를])?[ :：=、]{0,3}[「“"'`]?([!#-&(-_a-~]{4,2000})/gu,
    accept: (value, [whole]) =>
      isLiteral(value) &&
      !isCode(value) &&
      (/[是为為成は는은:：=]/.test(whole) || /^\d+$/.test(value) || looksLikePassword(value)) &&
      !isNameOrId(value.replace(/^\d+$|^[\da-f]+$/, '')),
  },
];

const URL_RULES: Rule[] = [
  { kind: 'url-password', pattern: /:\/\/[^\s/:"'[]{0,100}:([^\s/"']{1,300})(?=@[\w[$])/g, accept: isLiteral },
  // A slash in the password, as against a port and a path that holds `@`.
  { kind: 'url-password', pattern: /:\/\/[\w.-]{1,100}:(?!\d+\/|\[)([^\s"'@]{1,100})(?=@\w)/g, accept: isLiteral },
  { kind: 'url-token', pattern: /:\/\/([\w-]{20,300})(?=@\w)/g, accept: isUnwordlike },
  {
    kind: 'url-signature',
    pattern: /[?&](?:sig|(?:x-amz-|x-goog-)?signature|key|appid|code)=([\w%+/=-]{16,2000})/gi,
    accept: isUnwordlike,
  },
  {
    // After a resource's name stands its id. After the API's version, or a word such as `hook`, stands a key.
    kind: 'url-token',
    pattern:
      /:\/\/(?!localhost|127\.)([\w.-]{1,100})(?::\d{1,5})?((?:\/[\w.~@-]{1,60}){0,8}?)\/([\w-]{16,200})(?![\w-])/g,
    accept: isKeyInPath,
  },
];

const LOGIN_RULES: Rule[] = [
  {
    // An address with no scheme, as database drivers take it.
    kind: 'url-password',
    pattern:
      /(?<![\w/:.[-])[\w.-]{1,60}[:/](?!\/|\[)([^\s"'`]{1,100}?)(?=@(?:(?:tcp|unix)?\(|\/\w|[\w.-]{1,100}:\d{2,5}\b))/g,
    accept: (value) => isLiteral(value) && !/^[\w.-]*[/:]/.test(value),
  },
];

/** Secrets that have no shape of their own, and are known by what stands before them. */
export const CONTEXT_RULES: RuleSet[] = [
  { trigger: /:\/\//, rules: URL_RULES },
  { trigger: /@(?:tcp|unix)?\(|@\/|@[\w.-]{1,100}:\d/, rules: LOGIN_RULES },
  COMMAND_RULES,
  { trigger: /authorization|bearer|cookie/i, isLabelled: true, rules: HEADER_RULES },
  {
    trigger: new RegExp(String.raw`(?:${SECRET_NAME})[\w.-]{0,40}[\\"'*\] \t]{0,22}[=:：]`, 'i'),
    isLabelled: true,
    rules: NAMED_RULES,
  },
  {
    trigger: new RegExp(
      String.raw`${FOREIGN_PASSWORD}|pass(?:w|ph|c|e\b|in|out|[_\d"']| \S*\d| pass:)|pwd|secret|token|credential|(?:api|access|private|auth).?key|auth ?[=(]|\b(?:pw|psk|creds|log ?in|sign ?in)\b|(?:the|this|my|our|new) key|as (?:the |my |your |a )?key|mnemonic|[dy][ _]phrase|identified by|密钥|令牌|トークン`,
      'i',
    ),
    isLabelled: true,
    rules: TOLD_RULES,
  },
];

function isKeyInPath(value: string, { 1: host = '', 2: path = '' }: RegExpExecArray): boolean {
  const place = path.slice(path.lastIndexOf('/') + 1) || host;
  const isNamed = /hook|key|token|secret|auth|ping|push|notif|trigger|send|bot/i.test(place);
  if (!isNamed && !/^(?:v\d+|api|rpc|ws)$/.test(place) && !(path === '' && /api|rpc|node/.test(host))) return false;
  if (/^[\da-f-]{36}$/.test(value)) return isNamed;
  return (
    /^[\da-f]{20,}$/i.test(value) ||
    looksRandom(value) ||
    ((value.match(/\d+/g)?.length ?? 0) > 2 && !/[_-]/.test(value))
  );
}

function kindOf(name: string): string {
  if (IS_PASSWORD.test(name)) return 'password';
  if (/token/i.test(name)) return 'token';
  return /key$/i.test(name) ? 'api-key' : 'secret';
}

/** `PASSWORD=x` always holds a secret, while `token: x` is as often a sentence or a line of code. */
function isAssignedSecret(value: string, match: RegExpExecArray): boolean {
  const { 0: whole, 1: ending = '', 2: suffix = '', 3: separator = '', input, index } = match;
  const before = input.slice(Math.max(0, index - 60), index);
  const name = (/(?<![\w.-])[\w.-]*$/.exec(before)?.[0] ?? '') + ending;
  const isQuoted = /["']/.test(whole.at(-value.length - 1) ?? '');
  const isVariable = separator === '=' && /^[A-Z0-9_]+$/.test(name);
  if (!isLiteral(value) || (!isQuoted && /[a-z]/.test(name) && isCode(value))) return false;
  const isPlainName = PLAIN_SUFFIX.test(suffix) || (isVariable && suffix === 'S');
  if (!isPlainName && !fitsLongerName(value, suffix, isVariable && /^(?:passw|secret)/i.test(ending))) return false;
  if (/^[_-]pin$/i.test(ending)) return /^\d{4,8}$/.test(value);
  if (/key$/i.test(ending) && !SECRET_KEY.test(before + ending)) {
    if (/^[\da-f]{32,}$/.test(value))
      return !/(?:cache|idempotency|partition|primary|sort|row|object|pub|public).?key$/i.test(name);
    return /^(?:[A-Z0-9_]+_)?KEY$/.test(name) && value.length >= 16 && isUnwordlike(value) && !/[\s:]/.test(value);
  }
  if (/^auth$/i.test(name)) return value.length >= 16 && isUnwordlike(value) && !/\s/.test(value);
  // Test runners print `PASS: name` and `pass=12`.
  if (/^pass$/i.test(name) && (/^\d+$/.test(value) || (separator !== '=' && !isQuoted))) return false;
  if (/^(?:pw|psk)$/i.test(name)) return looksLikePassword(value);
  if (!IS_PASSWORD.test(ending) && !/secret/i.test(ending)) {
    if (/^\d{1,9}$/.test(value) || /\s/.test(value)) return false;
    const isPlainlyData = separator === '=' || /^x-/i.test(name) || (isQuoted && name !== 'token');
    return isVariable || isUnwordlike(value) || (value.length >= 8 && isPlainlyData);
  }
  if (isQuoted || separator === '=' || isUnwordlike(value)) return true;
  const endsLine = /^(?:$|[\r\n]| #)/.test(input.slice(index + whole.length, index + whole.length + 2));
  return endsLine && !isCommonWord(value);
}

/** A name that goes on after the word says less, so its value must say more, unless it is a variable for a password. */
function fitsLongerName(value: string, suffix: string, isPasswordVariable: boolean): boolean {
  if (isAboutASecret(suffix) || /^\d{1,5}$|:\/\/|\s/.test(value)) return false;
  if (isPasswordVariable) return true;
  // `tokenizer` and `token.ts` only start like a secret's name.
  if (!/^[sS]?(?:$|[_.\d-]|[A-Z][a-z])/.test(suffix) || /^\.[a-z]{1,5}$/.test(suffix)) return false;
  const isOther = /^[\d_.,]+$|\/[a-z]{3,}[/.]/.test(value) || (isNameOrId(value) && !/^[\da-f-]{20,}$/.test(value));
  return isUnwordlike(value) && !isOther;
}

function isAboutASecret(suffix: string): boolean {
  return ABOUT_A_SECRET.test(suffix.split(/[_.-]|(?<=[a-z])(?=[A-Z])/).at(-1) ?? '');
}

/** "My password is x", but not "the password is wrong". */
function isToldSecret(value: string, { 1: name = '', 2: verb, 3: quote, input, index }: RegExpExecArray): boolean {
  if (!isLiteral(value) || isCode(value) || /^[-(=]|^[\d.,]{1,7}$|:\/\/|\.[a-z]{2,4}(?::\d+)*$/.test(value))
    return false;
  if (kindOf(name) !== 'password')
    return isUnwordlike(value) && !/^(?:[a-z]+[-_]){2}|^v?\d+\./.test(value) && value.length >= (verb ? 8 : 20);
  if (isUnwordlike(value)) return verb !== undefined || value.length >= 8;
  if (verb === undefined || verb === 'to') return false;
  return quote !== '' || (/\b(?:my|our) $/i.test(input.slice(Math.max(0, index - 5), index)) && !isCommonWord(value));
}

/** For places that hold other things more often than secrets: letters and digits, and no name, path or version. */
function looksLikePassword(value: string): boolean {
  const isOther =
    /[\s/]|^[\d.,-]+$|^v?\d+\.|\.[a-z]{2,4}$|:$|^(?:[a-z]+[-_]){2}|^(?:sha|base|utf|u?int|oauth)-?\d/i.test(value);
  return !isOther && isLiteral(value) && !isCode(value) && isUnwordlike(value);
}

function isCommonWord(value: string): boolean {
  return /^(?:\w{1,3}|\w+(?:ed|ing|ly)|wrong|(?:in)?correct|(?:in)?valid|empty|blank|still|flag|option|argument|instead|from|that|when|with|weak|unset|there)$/i.test(
    value,
  );
}
