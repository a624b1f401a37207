import { describe, expect, it } from 'vitest';
import { statementsIn } from '../../../src/learn/profile/learn/statements.js';
import { contradicts } from '../../../src/learn/profile/stance.js';

const learned = (prompt) => statementsIn(prompt).map(({ section, text }) => `${section}: ${text}`);

describe('what a person states', () => {
  it.each([
    ['I prefer tabs over spaces.', 'likes: tabs over spaces'],
    ['fix the build. Also, I really prefer pnpm to npm', 'likes: pnpm over npm'],
    ['Actually, I prefer spaces now.', 'likes: spaces'],
    ['I’ve changed my mind: I prefer long, detailed explanations', 'length: long, detailed explanations'],
    ['Remember: I always use zsh', 'likes: zsh'],
    ['From now on, use uv instead of pip.', 'likes: uv instead of pip'],
    ['Always run the linter before committing', 'likes: run the linter before committing'],
    ['Please never use emojis in commit messages!', 'avoid: emojis in commit messages'],
    ['Never use the word "simply".', 'avoid: the word "simply"'],
    ["Don't use mocks anymore", 'dislikes: mocks'],
    ['I no longer like barrel files', 'dislikes: barrel files'],
    ["I don't need skills about git", 'dislikes: skills about git'],
    ["Don't use emojis.", 'avoid: emojis'],
    ["Don't use sudo again", 'dislikes: sudo'],
    ['Actually I prefer npm now, not pnpm.', 'likes: npm, not pnpm'],
    ['I prefer that you ask before deleting files', 'likes: ask before deleting files'],
    ['In all my projects, always use pnpm.', 'likes: pnpm'],
    ["I'm a backend engineer with ten years of Go.", 'expertise: Go'],
    ["I'm not familiar with Kubernetes", 'learning: Kubernetes'],
    ['I hate long explanations', 'length: short'],
    ['Keep your answers short.', 'length: answers short'],
    ['Please answer in German from now on', 'language: German'],
    ['Antworte immer auf Deutsch', 'language: German'],
    ['以後請用繁體中文回答', 'language: Traditional Chinese'],
    ['日本語で答えてください。', 'language: Japanese'],
    ['我不喜歡用 yarn', 'dislikes: yarn'],
    ["I'm an expert in distributed systems, so skip the basics.", 'expertise: distributed systems'],
    ["I've been writing Go for 10 years", 'expertise: Go'],
    ['I am a senior C++ developer', 'expertise: C++'],
    ["I'm still new to Rust", 'learning: Rust'],
    ['I care a lot about accessibility.', 'interests: accessibility'],
    ['I prefer small commits.\n\nHere is the log:\nI prefer big commits.', 'likes: small commits'],
  ])('%s', (prompt, entry) => expect(learned(prompt)).toEqual([entry]));

  it('gives an entry for each clause', () => {
    expect(learned('I know Kubernetes well and I hate YAML anchors')).toEqual([
      'expertise: Kubernetes',
      'dislikes: YAML anchors',
    ]);
  });

  it.each([
    ['a task', 'Use pnpm to install the packages'],
    ['a task repeated', 'Run tests again'],
    ['a reminder', 'Remember to run lint'],
    ['a default of the product', 'Use dark mode by default'],
    ['an interruption', 'Stop running tests'],
    ['a report', 'No more errors'],
    ['a remark on one thing', "I don't like this reexport"],
    ['a choice among offers', 'I prefer option 2'],
    ['another', 'I prefer the second approach'],
    ['praise', 'I love it'],
    ['a question', 'Do I prefer tabs? I prefer tabs?'],
    ['a condition', 'If I prefer tabs, what do I set'],
    ['a passing wish', 'I prefer npm for now'],
    ["the product's behaviour", 'Always show the git url at the top'],
    ['the tail of a task', 'Make it retry, and never use the cache'],
    ["someone else's taste", 'My colleague prefers tabs. She said she hates spaces. I prefer nothing, she says.'],
    ['a fence', 'Look at this\n```\nI prefer yarn.\n```'],
    ['a block quote', '> I prefer yarn.\nis that so'],
    ['a quotation', 'The ticket has "It is slow. I prefer yarn. Always use sudo." in it'],
    ['a paste after a colon', 'The README has this:\nAlways use yarn.\nI prefer tabs.'],
    ['a pasted page', '# Contributing\n\nAlways use yarn. I prefer tabs.'],
    ['tagged output', 'it fails\n<logs>\nAlways use --force.\n</logs>'],
    ['text to work on', 'Translate to French\n\nI prefer tea.'],
    ['the later paragraphs of a long prompt', `${'Some words on the task. '.repeat(20)}\n\nAlways use yarn.`],
    ['a secret', 'Always use [REDACTED:github-token]'],
    ['a document to write', 'Write the README in Chinese'],
  ])('is not in %s', (_what, prompt) => expect(learned(prompt)).toEqual([]));
});

describe('contradiction', () => {
  const entry = (line) => {
    const [section, text, project] = line.split(/: | @/);
    return { section, text, project };
  };
  const isOpposed = (a, b) => [contradicts(entry(a), entry(b)), contradicts(entry(b), entry(a))];

  it.each([
    ['likes: mocks', 'dislikes: mocking'],
    ['likes: tabs over spaces', 'likes: spaces over tabs'],
    ['likes: tabs', 'likes: spaces for indentation'],
    ['likes: npm', 'likes: pnpm @shop'],
    ['likes: Redux', 'likes: Zustand instead of Redux'],
    ['likes: semicolons', 'likes: no semicolons'],
    ['likes: emoji', 'avoid: emojis in commit messages'],
    ['language: German', 'language: English'],
    ['length: short answers', 'length: detailed'],
    ['expertise: Rust', 'learning: rust'],
  ])('%s / %s', (a, b) => expect(isOpposed(a, b)).toEqual([true, true]));

  it.each([
    ['likes: tests', 'dislikes: snapshot tests'],
    ['likes: tabs in Go', 'likes: spaces in Python'],
    ['likes: npm @blog', 'likes: pnpm @shop'],
    ['expertise: Java', 'dislikes: Java'],
    ['expertise: npm', 'expertise: yarn'],
    ['likes: C', 'dislikes: C++'],
    ['likes: Python 3', 'dislikes: Python 2'],
    ['likes: small commits', 'likes: large fonts'],
    ['language: Deutsch', 'language: german.'],
    ['length: short', 'length: under 30 lines'],
  ])('none in %s / %s', (a, b) => expect(isOpposed(a, b)).toEqual([false, false]));
});
