import { basename } from 'node:path';
import { dayIn, timeIn } from '../common/written-time.js';

/** What the top of a log, or its name, says of the conversation. */
export interface Header {
  /** An id that is long enough to be an agent's own. */
  id?: string;
  /** Whatever stands for an id, however short, such as `7`. */
  session?: string;
  agent: string;
  folder: string;
  day?: string;
  startedAt?: number;
}

const FIELD = /^[^\p{L}]{0,10}(\p{L}[\p{L} _-]{0,30})(?:\*\*|__)? ?[:：|](?:\*\*|__)?(.+)$/u;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const AGENT = /claude|codex|gemini|opencode|copilot|cursor/i;

const SESSION = /^(?:(?:session|conversation|chat|thread)(?:id)?|id|会话(?:id)?|セッション(?:id)?)$/;
const FOLDER =
  /^(?:cwd|pwd|(?:project|working|work|repo|repository|workspace)?(?:dir|directory|folder|path|root)?|项目|(?:工作|项目)?目录|プロジェクト|作業ディレクトリ)$/;
const START =
  /^(?:date|time|datetime|timestamp|(?:start|started|created)(?:at|time)?|日期|时间|日付|日時|날짜|datum|fecha|data|дата)$/;
const SAVED = /^(?:exported|saved|updated|generated)(?:at|on)?$/;

/** Reads `**Key:** value` lines, frontmatter and two-column tables alike. */
export function headerOf(lines: string[], path: string): Header {
  const fields = lines.flatMap((line) => {
    const [, key, value = ''] = (line.length < 1000 && FIELD.exec(line)) || [];
    return key ? [{ key: key.toLowerCase().replace(/[ _-]/g, ''), value: unquote(value) }] : [];
  });
  const values = (keys: RegExp): string[] => fields.filter(({ key }) => keys.test(key)).map(({ value }) => value);
  const session = values(SESSION).find((value) => /\d|^ses_/.test(value));
  const folders = values(FOLDER);
  const title = lines.find((line) => line.startsWith('#'))?.slice(0, 200) ?? '';
  const when = [values(START).join(' '), title].find(dayIn);
  const saved = dayIn(basename(path)) ? undefined : values(SAVED).find(dayIn);
  return {
    id: (UUID.exec(session ?? basename(path)) ?? /^ses_\w{20,}$/.exec(session ?? ''))?.[0],
    session,
    agent: AGENT.exec(title)?.[0].toLowerCase() ?? (session?.startsWith('ses_') ? 'opencode' : 'unknown'),
    folder: folders.find((folder) => /^(?:[/~]|[a-z]:[\\/])/i.test(folder)) ?? folders.find(Boolean) ?? '',
    day: dayIn(when ?? saved ?? ''),
    startedAt: timeIn(when ?? saved ?? ''),
  };
}

function unquote(value: string): string {
  return /`([^`]+)`/.exec(value)?.[1] ?? value.replace(/^[\s"'|]+|[\s"'|]+$/g, '');
}
