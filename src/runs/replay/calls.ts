import { existsSync, statSync } from 'node:fs';
import { unique } from '../../common/collections.js';
import type { Conversation, Episode, Step } from '../../common/events.js';
import { claudeReader } from '../../logs/claude/reader.js';
import { episodesIn } from '../../logs/load-episodes.js';
import type { RawEvent } from '../../logs/reader.js';
import { eventId } from '../../logs/sanitise.js';
import type { Context } from '../../store/context.js';
import { conversationSources } from '../../store/conversations.js';

/** A tool call that a hook would have been told of. */
export interface ToolCall {
  step: Step;
  episode: Episode;
  folder: string;
  /** By its exit status alone. */
  failed: boolean;
  command: string;
  output: string;
}

/** In order of time. A hook sees a call's whole output and the store keeps a few lines, so the logs are read again. */
export async function callsIn(context: Context, conversations: Conversation[]): Promise<ToolCall[]> {
  const sources = conversationSources(context.db);
  const calls: ToolCall[] = [];
  for (const conversation of conversations) {
    const isNative = conversation.format === claudeReader.format;
    const raw = await rawEventsIn(isNative ? (sources.get(conversation.id)?.paths ?? []) : []);
    for (const episode of episodesIn(context, [conversation])) {
      for (const step of episode.steps) {
        const call = { step, episode, folder: conversation.folder, ...asLogged(step, raw.get(step.id)) };
        if (call.output && step.outcome !== 'denied' && (step.kind === 'command' || call.failed)) calls.push(call);
      }
    }
  }
  return calls.sort((a, b) => a.step.at - b.step.at);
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

/** Where the log is gone, what was kept of it stands in. */
function asLogged(step: Step, raw: RawEvent | undefined): Pick<ToolCall, 'failed' | 'command' | 'output'> {
  const logged = raw && 'outcome' in raw ? raw : step;
  return {
    failed: logged.outcome === 'failed' && !('masked' in logged && logged.masked),
    command: logged.kind === 'command' ? logged.command : '',
    output: logged.output ?? '',
  };
}
