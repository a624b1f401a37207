/** What Claude Code acts on while it loads a skill, also inside code fences. A backslash before it makes it inert. */
const ACTIVE: { pattern: RegExp; effect: string; cure: string }[] = [
  // After a word, as in `All checks passed!`, it is plain text.
  { pattern: /(?<![\\\w])!`[^`\n]{0,60}`?/g, effect: 'runs', cure: 'Remove it.' },
  { pattern: /(?<=```|~~~)!/g, effect: 'runs the fenced block after', cure: 'Remove it.' },
  { pattern: /(?<=^|[\s。、？！])@[^\s@]\S{0,60}/g, effect: 'uploads', cure: 'Put a backslash before the @.' },
  {
    // A second backslash cancels the first.
    pattern: /(?<!\\)(?:\\{2,})?\$(?:ARGUMENTS|\d|\{(?:CLAUDE_\w+|user_config\.\w+)\})/g,
    effect: 'replaces',
    cure: 'Put one backslash before the $.',
  },
];

export function loadTimeProblems(text: string): string[] {
  return ACTIVE.flatMap(({ pattern, effect, cure }) =>
    [...text.matchAll(pattern)].map(([found]) => `Claude Code ${effect} ${found} when it loads the skill. ${cure}`),
  );
}

/** The same text to a reader, with nothing left that acts on loading. */
export function makeInert(text: string): string {
  return ACTIVE.reduce((inert, { pattern }) => inert.replace(pattern, (found) => found.replace(/^\\*/, '\\')), text);
}
