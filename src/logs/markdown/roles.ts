export type Role = 'user' | 'agent' | 'result' | 'other';

/** A line that says who speaks next. */
export interface Marker {
  role: Role;
  /** `#` to `######`, `bold` or `plain`. */
  style: string;
  /** What stands beside the name, such as a time. */
  note: string;
  /** The start of the message, when it is on the same line. */
  rest: string;
}

const NAMES: Record<Role, string> = {
  user:
    'user|human|you|me|prompt|developer|用户|用戶|使用者|人类|我|ユーザー|ユーザ|あなた|人間|사용자|유저|usuario|usuário|utilizador|' +
    'utilisateur|benutzer|nutzer|mensch|utente|gebruiker|użytkownik|uživatel|användare|kullanıcı|pengguna|người dùng|' +
    'пользователь|користувач|المستخدم|משתמש|उपयोगकर्ता|ผู้ใช้',
  agent:
    'ai assistant|assistant|claude(?: code)?|(?:github )?copilot|chatgpt|gpt|codex|gemini|cursor|opencode|agent|ai|bot|response|' +
    'ai ?助手|助手|助理|アシスタント|エージェント|어시스턴트|클로드|asistente|assistente|assistent|asystent|asistent|asistan|' +
    'asisten|trợ lý|ki|ia|ассистент|помощник|асистент|المساعد|עוזר|सहायक|ผู้ช่วย',
  result: 'tool[ _](?:result|output|response)s?|工具结果',
  other: 'system|thinking|reasoning|info|系统|システム',
};
const ROLES = Object.keys(NAMES) as Role[];

const ORNAMENT = '[^\\p{L}\\p{N}[(]{0,12}';
const COUNTER = '(?:(?:turn|message|msg) )?#?\\d{1,5}[.):]?';
const STAMP = '[[(][^\\])]{1,40}[\\])]|\\d[\\d:/.TZ+ -]{3,30}(?:[ap]m)?';
const BEFORE_NAME = `(?:${ORNAMENT}(?:${STAMP}|${COUNTER})){0,2}${ORNAMENT}`;
const NAME = ROLES.map((role) => `(?<${role}>${NAMES[role]})`).join('|');
const NOUN = '(?: (?:message|prompt|input|request|query|response|reply|turn|said|says))?';
// Beside a name there may be a number, a time or a remark in brackets, but no words: "User guide" is no speaker.
const AFTER_NAME = '(?:[^\\p{L}(（[]|[(（[][^)）\\]]{0,80}[)）\\]]|(?<=\\d)[TZ]|\\b(?:[ap]m|utc|at)\\b)*';
const LABEL = new RegExp(`^${BEFORE_NAME}(?:${NAME})${NOUN}${AFTER_NAME}$`, 'iu');

const MAX_LABEL = 120;
const HEADING = /^ {0,3}(#{1,6})[ \t\u00a0\u3000]*(?=[^#])/;
const BOLD =
  /^(?:> ?)?([^\p{L}\p{N}*_`|+•-]{0,6}(?:\[[^\]]{1,40}\] )?)_?(?:\*\*|__)(.{1,100}?)(?:\*\*|__)_?( ?[([][^)\]]{1,60}[)\]])?/u;
const PLAIN = /^((?:\[[^\]]{1,40}\] )?[^\s\w#>*|/+-]{0,12} ?\p{L}{0,12}(?: \([^)]{1,40}\))?)(?::(?:\s|$)|：)/u;

export function markerOf(line: string): Marker | undefined {
  const heading = HEADING.exec(line);
  if (heading) {
    const [style, title] = [heading[1] ?? '', line.slice(heading[0].length)];
    const colon = title.search(/(?<!\d)[:：]/);
    const inline = (): Marker | undefined => marker(title.slice(0, colon), style, title.slice(colon + 1));
    return marker(title, style, '') ?? (colon > 0 ? inline() : undefined);
  }
  const bold = BOLD.exec(line);
  if (bold) {
    const label = bold.slice(1).join('');
    const rest = line.slice(bold[0].length);
    const colon = /^ ?[:：]/.exec(rest);
    if (colon || /[:：]$/.test(bold[2] ?? '')) return marker(label, 'bold', rest.slice(colon?.[0].length));
    return marker(label + rest, 'bold', '');
  }
  const plain = PLAIN.exec(line);
  return plain ? marker(plain[1] ?? '', 'plain', line.slice(plain[0].length)) : undefined;
}

function marker(label: string, style: string, rest: string): Marker | undefined {
  const names = label.length > MAX_LABEL ? undefined : LABEL.exec(label.normalize('NFC').trim())?.groups;
  const role = names && ROLES.find((role) => names[role]);
  return role && { role, style, note: label, rest: rest.trim() };
}
