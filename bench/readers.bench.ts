import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Transcript } from '../demo/transcript.js';
import { MAX_LINE_BYTES } from '../src/logs/lines.js';
import { Database } from '../src/store/database.js';
import { atMost, cli, type Figure, inScratchFolder, measureNode } from './measure.js';

/** The limit for a log that is read whole. Formats that have none are given as much. */
const BYTES = 128 * 2 ** 20 - 20_000;
const MEBIBYTES = 250;
const FENCE = '```';
// One character outside Latin-1 doubles what a string takes.
const OUTPUT = '✓ compiled src/module.ts in 12 ms\n'.repeat(100);
const AT = '2026-03-02T10:00:00Z';

interface Log {
  file: string;
  head?: string;
  turn(n: number): string;
  tail?: string;
  isCompressed?: boolean;
}

const jsonl = (...records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join('');

const claude = (n: number, output: string): string =>
  new Transcript({ id: `turn-${n}`, at: AT })
    .prompt(`build ${n}`)
    .run(`make ${n}`, output)
    .reply('Built.')
    .records.map((record) => jsonl({ ...record, sessionId: 'one', parentUuid: record.parentUuid ?? `${n}` }))
    .join('');

const codex: Log = {
  file: 'a.jsonl',
  head: jsonl({ type: 'session_meta', timestamp: AT, payload: { id: 'one', cwd: '/srv/shop' } }),
  turn: (n) =>
    jsonl(
      { type: 'event_msg', payload: { type: 'user_message', message: `build ${n}` } },
      { type: 'event_msg', payload: { type: 'exec_command_end', command: `make ${n}`, exit_code: 0, stdout: OUTPUT } },
    ),
};

const gemini = (n: number): object[] => [
  { id: `u${n}`, type: 'user', content: `build ${n}` },
  {
    id: `g${n}`,
    type: 'gemini',
    toolCalls: [{ name: 'run_shell_command', args: { command: `make ${n}` }, status: 'success', result: OUTPUT }],
  },
];

const opencode = (n: number): { info: { id: string; role: string }; parts: object[] }[] => [
  { info: { id: `u${n}`, role: 'user' }, parts: [{ type: 'text', text: `build ${n}` }] },
  {
    info: { id: `a${n}`, role: 'assistant' },
    parts: [
      { type: 'tool', tool: 'bash', state: { status: 'completed', input: { command: `make ${n}` }, output: OUTPUT } },
    ],
  },
];

const listed = (items: object[]): string => `${JSON.stringify(items).slice(1, -1)},`;

/** A block of a zstd frame that stores its content as it is. */
function rawBlock(content: Buffer, isLast: boolean): Buffer {
  const header = Buffer.alloc(3);
  header.writeUIntLE((content.length << 3) | Number(isLast), 0, 3);
  return Buffer.concat([header, content]);
}

const LOGS: Record<string, Log> = {
  'Claude Code': { file: 'a.jsonl', turn: (n) => claude(n, OUTPUT) },
  'Claude Code, lines of 64 MB': {
    file: 'a.jsonl',
    turn: (n) => claude(n, OUTPUT.repeat((0.99 * MAX_LINE_BYTES) / Buffer.byteLength(JSON.stringify(OUTPUT)))),
  },
  Codex: codex,
  'Codex, compressed': { ...codex, file: 'a.jsonl.zst', isCompressed: true },
  'Gemini CLI': { file: 'a.jsonl', head: jsonl({ sessionId: 'one', startTime: AT }), turn: (n) => jsonl(...gemini(n)) },
  'Gemini CLI, one JSON object': {
    file: 'a.json',
    head: `{"sessionId":"one","startTime":"${AT}","messages":[`,
    turn: (n) => listed(gemini(n)),
    tail: '{}]}',
  },
  'OpenCode export': {
    file: 'a.json',
    head: `{"info":{"id":"ses_1","time":{"created":"${AT}"}},"messages":[`,
    turn: (n) => listed(opencode(n)),
    tail: '{}]}',
  },
  Markdown: {
    file: 'a.md',
    head: '# Conversation\n\n',
    turn: (n) =>
      `## User\n\nbuild ${n}\n\n## Assistant\n\n${FENCE}console\n$ make ${n}\n${OUTPUT}${FENCE}\n\nBuilt.\n\n`,
  },
  SpecStory: {
    file: 'a.md',
    head: '<!-- Claude Code Session one -->\n\n',
    turn: (n) =>
      `_**User**_\n\nbuild ${n}\n\n_**Agent (m)**_\n\n<tool-use data-tool-name="Bash">\n\`make ${n}\`\n${FENCE}text\n${OUTPUT}${FENCE}\n</tool-use>\n\n`,
  },
  'terminal text': { file: 'a.txt', turn: (n) => `❯ build ${n}\n\n⏺ Bash(make ${n})\n  ⎿  ${OUTPUT}\n⏺ Built.\n\n` },
};

export default function readersMemory(): Promise<Figure[]> {
  return inScratchFolder((home) => {
    const measure = (name: string, file: string, write: (path: string) => number): Figure => {
      const path = join(home, 'logs', file);
      mkdirSync(dirname(path));
      const turns = write(path);
      const { mebibytes, seconds, stdout } = measureNode([cli, 'scan', '--json', '--logs', path], home);
      const { commands } = JSON.parse(stdout).read;
      if (commands !== turns) throw new Error(`${name}: ${commands} of ${turns} commands were read`);
      for (const folder of ['logs', 'state']) rmSync(join(home, folder), { recursive: true });
      return atMost(`${name}, 128 MB in ${seconds.toFixed(1)} s`, mebibytes, MEBIBYTES, ' MiB', 0);
    };
    return [
      ...Object.entries(LOGS).map(([name, log]) => measure(name, log.file, (path) => writeLog(path, log))),
      measure('OpenCode database', 'opencode.db', writeDatabase),
    ];
  });
}

/** Gives the number of turns. */
function writeLog(path: string, { head = '', turn, tail = '', isCompressed }: Log): number {
  const write = (text: string, isLast = false): void =>
    appendFileSync(path, isCompressed ? rawBlock(Buffer.from(text), isLast) : text);
  if (isCompressed) appendFileSync(path, Buffer.from('28b52ffd0058', 'hex'));
  write(head);
  for (let [turns, size] = [0, 0]; ; turns++) {
    const text = turn(turns);
    size += Buffer.byteLength(text);
    write(size > BYTES ? tail : text, size > BYTES);
    if (size > BYTES) return turns;
  }
}

function writeDatabase(path: string): number {
  const db = new Database(path);
  const turns = Math.floor(BYTES / Buffer.byteLength(listed(opencode(0))));
  const columns = 'id, session_id, time_created, time_updated, data';
  db.exec(`CREATE TABLE session (id, directory, time_created); INSERT INTO session VALUES ('ses_1', '/srv/shop', 1);
    CREATE TABLE message (${columns}); CREATE TABLE part (${columns}, message_id)`);
  db.transaction(() => {
    for (let n = 0; n < turns; n++) {
      for (const { info, parts } of opencode(n)) {
        const row = [info.id, 'ses_1', Date.parse(AT) + n, 0];
        db.run('INSERT INTO message VALUES (?, ?, ?, ?, ?)', ...row, JSON.stringify(info));
        db.run('INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)', ...row, JSON.stringify(parts[0]), info.id);
      }
    }
  });
  db.close();
  return turns;
}
