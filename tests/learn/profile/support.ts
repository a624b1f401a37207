import { join } from 'node:path';
import { Transcript } from '../../../demo/transcript.js';
import { entriesInForce } from '../../../src/learn/profile/entry.js';
import { learnIfPossible } from '../../../src/learn/profile/learn/learn.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { timeOf } from '../../library/support.js';

let conversations = 0;

/** Saves a conversation in which the person types `prompt`, and gives its id. */
export function say(box, day, prompt, options = {}) {
  const id = `statement-${++conversations}`;
  new Transcript({ id, at: timeOf(day, 10), ...options }).prompt(prompt).reply('Noted.').save(box.logs);
  return id;
}

export const lines = (entries) => entries.map(({ section, text }) => `${section}: ${text}`);

/** The entries in force after a scan and a look at the library on that day, in a `world`. */
export function scanned(box, day) {
  return box.on(day, async (context) => {
    await scanLogs(context);
    await learnIfPossible(context);
    return lines(entriesInForce(context));
  });
}

export const fileOf = (box, name = 'profile') => join(box.state, `${name}.yaml`);

export const profileIn = ({ prompt }) => /<profile>\n([\s\S]*)\n<\/profile>/.exec(prompt)?.[1].split('\n') ?? [];

/** Changes a file as its owner would. */
export function edit(box, path, change) {
  const [before, after] = [box.read(path), change(box.read(path))];
  if (before === after) throw new Error(`The edit changed nothing in:\n${before}`);
  box.write(path, after);
}
