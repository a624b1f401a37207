import { cut } from '../common/text/cut.js';

/** A user message, taken apart. */
export interface UserText {
  /** What the person typed; empty when a harness wrote all of it. */
  typed: string;
  /** A slash command, without its slash. */
  command?: { name: string; args: string };
  /** The heading of a plan that was sent in the person's place. */
  topic?: string;
}

const WHOLLY_INJECTED =
  /^(?:\[Request interrupted|This session is being continued from|Caveat: The messages below|Base directory for this skill:|\w+(?::\w+)? hook (?:feedback|additional context|success|blocking error):|The user wants to clarify these|Unknown (?:skill|slash command):|\{"task_id")/;
const PLAN = /^Implement the following plan:/;
const PLAN_FEEDBACK = /\nUser feedback on this plan:([\s\S]*)$/;
const OPENING_TAG = /<([a-z]+(?:[-_][a-z]+)+)(?: [^<>\n]{0,200})?>/gi;
// Harnesses name their blocks so. A tag of any other name is theirs only when it opens the message.
const HARNESS_TAG =
  /^(?:system|local-command|command|bash|task|ide|user-prompt|user-memory|teammate|scheduled|session|hook|additional|environment|pasted|attached|skill-harvester)\b|_(?:instructions?|context|reminder)$/i;
const ATTACHMENT_MARK = /\[(?:Image|Pasted text)[ :#][^\]\n]{0,300}\]/g;

export function parseUserText(text: string): UserText {
  const message = text.trimStart();
  if (WHOLLY_INJECTED.test(message)) return { typed: '' };
  if (message.startsWith('<command-')) {
    const name = tagContent(message, 'command-name').replace(/^\//, '');
    if (name) return { typed: '', command: { name, args: tagContent(message, 'command-args') } };
  }
  const typed = withoutBlocks(message).replace(ATTACHMENT_MARK, '').trim();
  if (!PLAN.test(typed)) return { typed: WHOLLY_INJECTED.test(typed) ? '' : typed };
  const heading = /^#+ +(?:Plan: *)?(.+)$/m.exec(typed)?.[1] ?? 'a plan';
  return { typed: PLAN_FEEDBACK.exec(typed)?.[1]?.trim() ?? '', topic: cut(heading, 400) };
}

function tagContent(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? '' : text.slice(start + tag.length + 2, end).trim();
}

function withoutBlocks(text: string): string {
  if (!text.includes('</')) return text;
  let kept = '';
  let from = 0;
  let keptIsBlank = true;
  const unclosed = new Set<string>();
  for (const { 1: name = '', index } of text.matchAll(OPENING_TAG)) {
    if (index < from || unclosed.has(name)) continue;
    const before = text.slice(from, index);
    keptIsBlank &&= before.trim() === '';
    if (!keptIsBlank && !HARNESS_TAG.test(name.replace(/^(system|ide)_/, '$1-'))) continue;
    const end = text.indexOf(`</${name}>`, index);
    if (end < 0) {
      unclosed.add(name);
      continue;
    }
    kept += before;
    from = end + name.length + 3;
    // A notification is followed by a line that tells the agent where to read more.
    if (name === 'task-notification') return kept;
  }
  return kept + text.slice(from);
}
