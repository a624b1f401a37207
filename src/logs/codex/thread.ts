import { type Fields, fieldsOf, stringOf } from '../common/json.js';
import type { RawConversation } from '../reader.js';

/** What the first `session_meta` of a rollout says. */
export interface Thread {
  id: string;
  /** For a subagent, its parent's. */
  conversation: RawConversation;
  isSubagent: boolean;
  /** The thread that the history began in. Event ids are scoped by it, so that a fork's copies keep theirs. */
  origin: string;
  /** A subagent's lines below this ordinal are copies of its parent's. */
  ownFrom?: number;
}

export function threadOf(meta: Fields): Thread {
  const id = stringOf(meta.id, meta.session_id);
  const { subagent, internal } = fieldsOf(meta.source);
  const spawner = stringOf(meta.parent_thread_id, fieldsOf(fieldsOf(subagent).thread_spawn).parent_thread_id);
  const root = meta.session_id === id ? '' : stringOf(meta.session_id);
  const parent = spawner || subagent ? root || spawner : '';
  const isScripted =
    /^(?:automation|system|memory_consolidation)$/.test(stringOf(meta.thread_source)) ||
    meta.source === 'exec' ||
    meta.source === 'mcp' ||
    /^codex_(?:exec|sdk)/.test(stringOf(meta.originator));
  // Reviews and Codex's own housekeeping are subagents that name no parent.
  const headless = isScripted || (!parent && Boolean(subagent ?? internal));
  return {
    id,
    conversation: { id: parent || id, agent: 'codex', folder: stringOf(meta.cwd), headless },
    isSubagent: parent !== '',
    origin: parent ? id : stringOf(meta.forked_from_id, id),
    ownFrom: typeof meta.subagent_history_start_ordinal === 'number' ? meta.subagent_history_start_ordinal : undefined,
  };
}
