import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';

type ThemeName = 'light' | 'dark';

export const Theme = createContext<ThemeName>('light');

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** The system's theme until the person switches it. */
export function useTheme(): [ThemeName, () => void] {
  const [isDark, setDark] = useState(systemIsDark.matches);
  useEffect(() => systemIsDark.addEventListener('change', ({ matches }) => setDark(matches)), []);
  const theme = isDark ? 'dark' : 'light';
  document.documentElement.dataset.theme = theme;
  return [theme, () => setDark(!isDark)];
}

/** A colour of theme.css, for a canvas. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
