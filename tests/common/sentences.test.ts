import { expect, it } from 'vitest';
import { sentences } from '../../src/common/text/sentences.js';

it.each([
  [['no, not like that. ', 'use pnpm! ', 'ok?']],
  [['Run `make a. B? c` first. ', '`make b` is slow, e.g. on v1.2 of Shop.Tests etc. and so on.']],
  [['不要用浮点数。', '金额用整数！', 'Open http://localhost/a?b=1 now.']],
  [['one\r\n\r\n', 'two']],
  [Array(400).fill('Say it again. ')],
])('splits sentences, case %#', (parts) => {
  expect(sentences(parts.join(''))).toEqual(parts.map((part) => part.trim()));
});
