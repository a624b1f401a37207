import { claudeReader } from './claude/reader.js';
import { codexReader } from './codex/reader.js';
import { geminiReader } from './gemini/reader.js';
import { markdownReader } from './markdown/reader.js';
import { opencodeDatabaseReader } from './opencode/database-reader.js';
import { opencodeJsonReader } from './opencode/json-reader.js';
import type { LogReader } from './reader.js';
import { specstoryReader } from './specstory/reader.js';
import { terminalReader } from './terminal/reader.js';

/** The first reader that recognises a file reads it, so the most particular come first. */
export const readers: LogReader[] = [
  opencodeDatabaseReader,
  opencodeJsonReader,
  codexReader,
  geminiReader,
  claudeReader,
  specstoryReader,
  terminalReader,
  markdownReader,
];
