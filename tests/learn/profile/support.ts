import { join } from 'node:path';
import { Transcript } from '../../../demo/transcript.js';
import { entriesInForce } from '../../../src/learn/profile/change.js';
import { updateProfile } from '../../../src/learn/profile/update.js';
import { surveyLogs } from '../../../src/learn/survey/survey.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { timeOf } from '../../library/support.js';
import { citing } from '../../support/history.js';
import { scriptedModel } from '../../support/scripted-model.js';

let conversations = 0;
const unread = new WeakMap();

/** Saves a conversation in which the person types `prompt`, and gives its id. */
export function say(box, day, prompt, options = {}) {
  const id = `statement-${++conversations}`;
  new Transcript({ id, at: timeOf(day, 10), ...options }).prompt(prompt).reply('Noted.').save(box.logs);
  return id;
}

/** The person states `section: text`, and the next survey names it. */
export function prefer(box, day, line, { replaces, ...options } = {}) {
  const [section, text] = line.split(': ');
  const words = `statement ${conversations} is about ${text}`;
  unread.set(box, [...(unread.get(box) ?? []), { section, text, replaces, words }]);
  return say(box, day, `For the record, ${words}.`, options);
}

export const lines = (entries) => entries.map(({ section, text }) => `${section}: ${text}`);

/** The entries in force after that day's night has done its part for the profile, in a `world`. */
export function learned(box, day) {
  const stated = unread.get(box) ?? [];
  unread.delete(box);
  const survey = (request) => ({
    lessons: [],
    preferences: stated.flatMap(({ words, ...one }) => citing(request, words).map((cite) => ({ ...one, cite }))),
  });
  return box.on(day, async (context) => {
    await updateProfile(context);
    await readLogs(context);
    await surveyLogs(context, scriptedModel({ survey }));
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
