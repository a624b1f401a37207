import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useParam } from './url-state.js';

type ThemeName = 'light' | 'dark';

export const Theme = createContext<ThemeName>('light');

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** The system's theme until the person switches it. */
export function useTheme(): [ThemeName, () => void] {
  const [chosen, choose] = useParam('theme');
  const [isDark, setDark] = useState(systemIsDark.matches);
  useEffect(() => systemIsDark.addEventListener('change', ({ matches }) => setDark(matches)), []);
  const theme = chosen === 'dark' || (chosen !== 'light' && isDark) ? 'dark' : 'light';
  document.documentElement.dataset.theme = theme;
  return [theme, () => choose(theme === 'dark' ? 'light' : 'dark')];
}

/** A colour of theme.css, for a canvas. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
