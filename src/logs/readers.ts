import { markdownReader } from './markdown/reader.js';
import type { LogReader } from './reader.js';

/** The first reader that recognises a file reads it, so the most particular come first. */
export const readers: LogReader[] = [markdownReader];
