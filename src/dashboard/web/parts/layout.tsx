import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useParam } from '../url-state.js';

interface SectionProps {
  id: string;
  title: string;
  about?: ComponentChildren;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ id, title, about, controls, children }: SectionProps): VNode {
  return (
    <section id={id} aria-labelledby={`${id}-title`}>
      <div class="heading">
        <div>
          <h2 id={`${id}-title`}>{title}</h2>
          {about && <p class="muted">{about}</p>}
        </div>
        {controls && <div class="controls">{controls}</div>}
      </div>
      {children}
    </section>
  );
}

/** Says why there is nothing, and what brings something. */
export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A share of a whole, beside text that says the same. */
export function Meter({ share, tone = 'good' }: { share: number; tone?: Tone }): VNode {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${100 * Math.min(share, 1)}%` }} />
    </span>
  );
}

/** Its content is made only when it is opened. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: () => ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children()}
    </details>
  );
}

/** The first of a long list, and a button for more. */
export function useFirst<Item>(items: Item[], first: number): [Item[], VNode | false] {
  const [count, setCount] = useState(first);
  const more = items.length > first && (
    // It stays when all are shown, so that the focus is not lost.
    <button type="button" class="more" onClick={() => setCount(count < items.length ? count * 4 : first)}>
      {count < items.length ? `Show more (${count} of ${items.length.toLocaleString('en')})` : 'Show fewer'}
    </button>
  );
  return [items.slice(0, count), more];
}

export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, index) => (
            <tr key={index}>
              {cells.map((cell, column) => (
                <td key={column} data-label={head[column]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Search({ label, param }: { label: string; param: 'search' | 'lesson' }): VNode {
  const [words, setWords] = useParam(param);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder="Search"
      value={words ?? ''}
      onInput={(event) => setWords(event.currentTarget.value || null)}
    />
  );
}
