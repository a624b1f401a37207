import type { RuleSet } from './rule.js';
import { isLiteral, isNameOrId, looksRandom } from './values.js';

// Values that nothing is assigned to. The less that stands beside one, the more it must look like a secret.

export const FOREIGN_PASSWORD =
  'passwor[td]|kennwort|wachtwoord|mot de passe|contraseña|senha|palavra-passe|has[łl]o|heslo|geslo|lozinka|parol[aă]|jelsz[óo]|salasana|lösenord|passord|adgangskode|şifre|mật khẩu|kata sandi|парол[ьяюе]|κωδικός|סיסמ|كلمة (?:المرور|السر)|رمز|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호';
const FOREIGN_KEY =
  'schlüssel|sleutel|clé|jeton|clave|chave|chiave|klucz|anahtar|secreto|segredo|geheimnis|ключ|токен|секрет|密钥|秘钥|密鑰|金鑰|令牌|凭证|トークン|キー|シークレット|토큰|키[는를가]';
const PASSWORD_WORD = `${FOREIGN_PASSWORD}|passwd|passphrase|passcode|pwd?\\b|creds|credentials?|log ?in`;
const KEY_WORD = `${FOREIGN_KEY}|tokens?\\b|secrets?\\b|(?:api|access|secret|license)[ _-]?keys?|keys?\\b`;
/** Not a part of a name, a path or a token that an earlier rule left. */
const LABEL = new RegExp(`(?<![\\w/.]|REDACTED:[a-z-]{0,24})(?:(${PASSWORD_WORD})|${KEY_WORD})(?![/(_-]|\\.\\w)`, 'gi');
const WORD_CHARACTER = String.raw`[\w!@#$%^&*+?~.-]`;
/** A word with a digit or an inner symbol, without the punctuation that ends its sentence. */
const ODD_WORD = new RegExp(
  String.raw`(?<!${WORD_CHARACTER})(?=[A-Za-z_.-]{0,40}(?:\d|[!@#$%^&*]\w))${WORD_CHARACTER}{5,200}(?<![.?])(?![.?]*[\w!@#$%^&*+~(-])`,
  'g',
);
const ID_LABEL = /(?:ids?|sha\d*|hash|commit|digest|checksum|rev|trace|request|session|nonce|etag|integrity)\W{0,4}$/i;
const WORDS_BETWEEN = 6;

const LATIN_LABELS = `${FOREIGN_PASSWORD}|${FOREIGN_KEY}`.split('|').filter((word) => /^[a-z](?!ass|ecre)/.test(word));
/** Parts of every word that a rule goes by. Two searches are quicker than one for both. */
const LABEL_PARTS = [
  /pass|pw|psk|_senha|secre|token|cred|key|auth|bearer|cookie|log ?in|sign ?in|[_-](?:pat|salt|pin)\b|mnemonic|phrase|identified by|(?:root|admin)[ "']?[/,]/gi,
  new RegExp(`\\b(?:${LATIN_LABELS.join('|')})|şifre`, 'gi'),
];
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7af]/;

/** The stretches of a text around such words. Most text has none, which spares it half of the rules. */
export function aroundLabels(text: string): string {
  if (OTHER_SCRIPT.test(text)) return text;
  let found = '';
  for (const pattern of LABEL_PARTS) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      found += `${text.slice(Math.max(0, match.index - 40), match.index + 120)}\n`;
      pattern.lastIndex = match.index + 30;
    }
  }
  return found;
}

export const LOOSE_RULES: RuleSet[] = [
  {
    trigger: { test: (text) => text.match(ODD_WORD)?.some(mayBeSecret) ?? false },
    isLabelled: true,
    rules: [{ kind: (match) => labelOf(match) ?? 'secret', pattern: ODD_WORD, accept: isLabelledSecret }],
  },
  {
    trigger: /[A-Za-z\d][!@#$%^&*][A-Za-z\d]|\d[!@#$%^&*]/,
    rules: [
      {
        kind: 'password',
        pattern: /(?<![\w!@#$%^&*+?~./\\-])[\w!@#$%^&*+-]{8,64}(?![\w!@#$%^&*+/(=-]|\.\w)/g,
        accept: isStrongPassword,
      },
    ],
  },
];

/** Random letters and digits, too few to be known by that in a path or a name. */
export function isShortRandom(value: string, { input, index }: RegExpExecArray): boolean {
  if (!/^[A-Za-z\d]+$/.test(value) || !/\d/.test(value) || !looksRandom(value) || isNameOrId(value)) return false;
  const [before, after] = [
    input.slice(Math.max(0, index - 16), index),
    input.slice(index + value.length, index + value.length + 2),
  ];
  return !/[.=#]$/.test(before) && !ID_LABEL.test(before) && !/^(?:\(|\.\w)/.test(after);
}

/** What the nearest words of its sentence call a value, whatever the grammar between them. */
function labelOf({ 0: value, input, index }: RegExpExecArray): 'password' | 'secret' | undefined {
  const before =
    input
      .slice(Math.max(0, index - 160), index)
      .split(/\n|\\n|[.!?;] |[。！？；]/)
      .at(-1) ?? '';
  if (/(?:^|[^\w/.-])(?:(?:root|admin)(?: ?\/ ?|["'], ?["'])|pass )$/.test(before.slice(-16))) return 'password';
  if (ID_LABEL.test(before.slice(-16)) || /[/\\][\w.-]*[/\\]$|[\\=]$|^[^ ]*\/$/.test(before.slice(-40)))
    return undefined;
  const after =
    input.slice(index + value.length, index + value.length + 40).split(/\n|\\n|[.!?;,:] |[。！？；，]/)[0] ?? '';
  const isNear = (between: string, most: number): boolean =>
    !/[{}<>|]/.test(between) &&
    (between.match(/[!-~À-ɏ\u0370-\u06ff\u1e00-\u1eff]+|\p{L}{1,2}/gu)?.length ?? 0) <= most;
  const labels = [
    ...labelsIn(before)
      .slice(-2)
      .filter((label) => isNear(before.slice(label.index + label[0].length), WORDS_BETWEEN)),
    ...labelsIn(after)
      .slice(0, 1)
      .filter((label) => isNear(after.slice(0, label.index), WORDS_BETWEEN / 2)),
  ];
  return labels.some((label) => label[1]) ? 'password' : labels.length > 0 ? 'secret' : undefined;
}

/** `matchAll` would copy the pattern for each call, which takes longer than the search. */
function labelsIn(text: string): RegExpExecArray[] {
  const labels: RegExpExecArray[] = [];
  for (let label = LABEL.exec(text); label; label = LABEL.exec(text)) labels.push(label);
  return labels;
}

function mayBeSecret(word: string): boolean {
  return word.length >= 6 && /[A-Za-z]/.test(word) && !isNameOrId(word) && isLiteral(word);
}

function isLabelledSecret(value: string, match: RegExpExecArray): boolean {
  if (!mayBeSecret(value) || match.input[match.index + value.length] === '/') return false;
  const label = labelOf(match);
  // Sentences are full of keys and tokens that are no secret, and a real one is long.
  return label === 'password' || (label === 'secret' && value.length >= 12 && (value.match(/\d+/g)?.length ?? 0) > 1);
}

/** Capitals, small letters, digits and a symbol in one word, as password rules demand and no language or program does. */
function isStrongPassword(value: string): boolean {
  if (![/[A-Z]/, /[a-z]/, /\d/, /[!@#$%^&*]/].every((kind) => kind.test(value)) || !isLiteral(value)) return false;
  const isOther =
    /^[#@$%&*-]|%[\dA-F]{2}|&&|&(?:[lg]t|amp|quot)|\*\*|^[\w-]+@(?:v?\d{1,2}x?|[\da-f]{7,40}|latest)$|^[A-Za-z]+#\d{1,5}$|\$[A-Z_]{3}|^\w+\$\d$/.test(
      value,
    ) ||
    // A type, a pointer, a glob or arithmetic.
    /^[A-Za-z]+(?:\dD?|16|32|64)[!&*]$|^[\w*+-]+$|^\w+[#$][a-z]+[A-Z][a-z]/.test(value);
  return !isOther;
}
