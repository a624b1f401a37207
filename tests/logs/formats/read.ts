import { statSync } from 'node:fs';
import { readBytes } from '../../../src/logs/lines.js';
import { readers } from '../../../src/logs/readers.js';

/** Reads files the way ingest does, keeping cursors and the latest version of each event. */
export function logStore() {
  const conversations = new Map();
  const stored = new Map();
  const cursors = new Map();
  const sink = {
    add(conversation, event) {
      if (event.kind === 'read') return;
      if (!conversations.has(conversation.id)) conversations.set(conversation.id, { ...conversation });
      stored.set(`${conversation.id} ${event.id}`, JSON.parse(JSON.stringify(event)));
    },
    retract(conversation, ids) {
      for (const id of ids) stored.delete(`${conversation.id} ${id}`);
    },
  };
  const events = () => [...stored.values()].sort((a, b) => a.at - b.at || a.position - b.position);
  const ofKind = (kind) => events().filter((event) => event.kind === kind);
  return {
    events,
    ofKind,
    conversations: () => [...conversations.values()],
    prompts: () => ofKind('prompt').map(({ text }) => text),
    replies: () => ofKind('reply').map(({ text }) => text),
    commands: () => ofKind('command').map(({ command }) => command),
    outcomes: () => ofKind('command').map(({ command, outcome }) => [command, outcome]),
    async read(path) {
      const head = readBytes(path, 0, 65536);
      const reader = readers.find((reader) => reader.recognises(head, path));
      if (!reader) return undefined;
      const { size, mtimeMs } = statSync(path);
      const reading = await reader.read({ path, size, modifiedAt: mtimeMs }, cursors.get(path), sink);
      cursors.set(path, JSON.parse(JSON.stringify(reading.cursor)) ?? undefined);
      return { ...reading, format: reader.format };
    },
  };
}

export async function eventsIn(...paths) {
  const store = logStore();
  for (const path of paths) await store.read(path);
  return store;
}

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** The events of a file that is written a line at a time and read after each. */
export async function eventsOfGrowing(box, name, text) {
  const store = logStore();
  for (const { index } of text.matchAll(/\n|$/g)) await store.read(box.write(name, text.slice(0, index + 1)));
  return store;
}
