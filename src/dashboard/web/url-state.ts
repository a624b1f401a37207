import { useLayoutEffect, useState } from 'preact/hooks';

// What a person has chosen is kept in the address, so that it survives a reload and can be linked to.

type Name = 'theme' | 'project' | 'search' | 'lesson' | 'status' | 'skill';

const CHANGED = 'popstate';

export function useParam(name: Name): [string | null, (value: string | null) => void] {
  const read = (): string | null => new URLSearchParams(location.search).get(name);
  const [value, update] = useState(read);
  useLayoutEffect(() => {
    const follow = (): void => update(read());
    addEventListener(CHANGED, follow);
    return () => removeEventListener(CHANGED, follow);
  }, []);
  return [value, (next) => setParam(name, next)];
}

/** With `isStep`, Back takes it back. */
export function setParam(name: Name, value: string | null, isStep = false): void {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  if (isStep) history.pushState({ isStep }, '', url);
  else history.replaceState(history.state, '', url);
  dispatchEvent(new Event(CHANGED));
}
