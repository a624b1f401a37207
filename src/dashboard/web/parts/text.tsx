import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { counted } from '../../../common/text/cut.js';
import type { Diff, EvidenceView } from '../../types.js';
import { longDate } from '../format.js';

/** What every command needs, to act on the library and logs that the page shows. */
export const Options = createContext('');

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };

/** Text whose `code spans` are set as code. No other markup is read. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function DiffView({ diff }: { diff: Diff }): VNode {
  return (
    <pre class="diff">
      {diff.map((line, index) => (
        <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}

export function timesSeen({ occurrences, conversations }: EvidenceView): string {
  return `${counted(occurrences, 'time')} in ${counted(conversations, 'conversation')}`;
}

export function Sightings({ evidence: { latest, occurrences } }: { evidence: EvidenceView }): VNode {
  return (
    <ul class="sightings">
      {latest.map(({ at, conversation, quote }, index) => (
        <li key={index}>
          <span class="muted">{longDate(at)}</span>
          <span>
            {quote && <q>{quote}</q>} <span class="muted id">{conversation}</span>
          </span>
        </li>
      ))}
      {occurrences > latest.length && <li class="muted">and {occurrences - latest.length} earlier</li>}
    </ul>
  );
}

/** A command to copy. Names come from folders, so one that a shell would read is quoted. */
export function Command({ verb, name = '' }: { verb: string; name?: string }): VNode {
  const word = /^[\w.~:-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
  return <code class="command">{`harvest ${verb} ${word}`.trim() + useContext(Options)}</code>;
}
