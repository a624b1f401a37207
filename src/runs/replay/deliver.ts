import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../../common/collections.js';
import type { Conversation, Episode, Step } from '../../common/events.js';
import type { LessonLine } from '../../common/lesson.js';
import { digest } from '../../common/text/hash.js';
import { notesOn } from '../../hooks/ledger.js';
import { commandMatcher, errorMatcher, pathMatcher, promptMatcher } from '../../hooks/match.js';
import { runHook } from '../../hooks/run.js';
import { publishedLessons } from '../../library/lesson-lines.js';
import type { Library } from '../../library/library.js';
import { claudeReader } from '../../logs/claude/reader.js';
import { episodesIn } from '../../logs/episodes.js';
import type { RawEvent } from '../../logs/reader.js';
import { eventId } from '../../logs/sanitise.js';
import type { Context } from '../../store/context.js';
import { conversationSources } from '../../store/conversations.js';
import type { Delivery } from '../../store/deliveries.js';

export interface Given extends Delivery {
  moment: HookMoment;
  text: string;
}

type Sent = { hook_event_name: string; [field: string]: unknown };

/** A conversation's start, a request or a call: a time at which hooks run. */
export interface HookMoment {
  conversation: Conversation;
  at: number;
  episode?: Episode;
  step?: Step;
  /** All that a call printed. */
  output: string;
  /** What Claude Code would have sent the hooks. */
  events: Sent[];
}

/** The hooks themselves are run, so nothing counts that they would not do. */
export function deliver(context: Context, library: Library, moments: HookMoment[]): Given[] {
  const lessons = publishedLessons(library).map((line) => ({ ...line, mayFire: firingTest(line) }));
  return moments.flatMap((moment) => {
    const { id, folder, project } = moment.conversation;
    const session = digest(id);
    // Only to save starting a process for every call.
    const due = lessons.filter(({ skill, mayFire }) => (skill.project ?? project) === project && mayFire(moment));
    if (due.length === 0) return [];
    return moment.events.flatMap((event) => {
      const earlier = notesOn(context, session).length;
      const { text } = runHook(context, { session_id: session, cwd: folder, ...event });
      const notes = notesOn(context, session).slice(earlier);
      return notes.map((note) => ({ ...note, conversation: id, at: moment.at, moment, text }));
    });
  });
}

function firingTest({ trigger, errors }: LessonLine): (moment: HookMoment) => boolean {
  const printsError = errorMatcher(errors);
  const matches =
    trigger.kind === 'command'
      ? commandMatcher(trigger)
      : trigger.kind === 'edit'
        ? pathMatcher(trigger.globs)
        : promptMatcher(trigger.kind === 'prompt' ? trigger.phrases : []);
  return ({ episode, step, output }) => {
    if (!episode) return trigger.kind === 'start';
    if (!step) return trigger.kind === 'prompt' && matches(episode.request);
    const subject = step.kind === 'command' ? step.command : step.kind === 'edit' ? step.path : '';
    return printsError(output) || (step.kind === trigger.kind && matches(subject));
  };
}

/** In order of time. A hook sees a call's whole output and the store keeps a few lines, so the logs are read again. */
export async function momentsIn(context: Context, conversations: Conversation[]): Promise<HookMoment[]> {
  const sources = conversationSources(context.db);
  const moments: HookMoment[] = [];
  for (const conversation of conversations) {
    const isNative = conversation.format === claudeReader.format;
    const raw = await rawEventsIn(isNative ? (sources.get(conversation.id)?.paths ?? []) : []);
    const start = { hook_event_name: 'SessionStart', source: 'startup' };
    moments.push({ conversation, at: conversation.startedAt, output: '', events: [start] });
    for (const episode of episodesIn(context, [conversation])) {
      const prompt = { hook_event_name: 'UserPromptSubmit', prompt: episode.request };
      moments.push({ conversation, at: episode.at, episode, output: '', events: [prompt] });
      for (const step of episode.steps.filter(({ outcome }) => outcome !== 'denied')) {
        const found = raw.get(step.id);
        // Where the log is gone, what was kept of it stands in.
        const logged = found && 'outcome' in found ? (found as Step) : step;
        const events = eventsFor(logged, conversation.folder);
        moments.push({ conversation, at: step.at, episode, step, output: logged.output ?? '', events });
      }
    }
  }
  return moments.sort((a, b) => a.at - b.at);
}

async function rawEventsIn(paths: string[]): Promise<Map<string, RawEvent>> {
  const events = new Map<string, RawEvent>();
  for (const path of unique(paths).filter((each) => existsSync(each))) {
    const { size, mtimeMs } = statSync(path);
    await claudeReader.read({ path, size, modifiedAt: mtimeMs }, undefined, {
      add: (_, event) => events.set(eventId(event.id), event),
      retract: () => {},
    });
  }
  return events;
}

function eventsFor(step: Step, folder: string): Sent[] {
  const { output = '' } = step;
  if (step.kind === 'command') {
    const call = { tool_name: 'Bash', tool_input: { command: step.command } };
    const after =
      step.outcome === 'failed' && !step.masked
        ? { hook_event_name: 'PostToolUseFailure', ...call, error: output }
        : { hook_event_name: 'PostToolUse', ...call, tool_response: { stdout: output } };
    return [{ hook_event_name: 'PreToolUse', ...call }, after];
  }
  const call =
    step.kind === 'edit'
      ? { tool_name: 'Edit', tool_input: { file_path: resolve(folder, step.path) } }
      : { tool_name: 'Skill', tool_input: { skill: step.name } };
  if (step.outcome !== 'failed') return [{ hook_event_name: 'PostToolUse', ...call, tool_response: {} }];
  const response = `<tool_use_error>${output.replace('<tool_use_error>', '')}`;
  return [{ hook_event_name: 'PostToolBatch', tool_calls: [{ ...call, tool_response: response }] }];
}
