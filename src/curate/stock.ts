import { requireLibrary } from '../library/installation.js';
import { type InstalledSkill, installedSkills } from '../library/installed.js';
import { type Library, readLibrary } from '../library/library.js';
import type { Context } from '../store/context.js';
import { type Ledger, readLedger } from './uses.js';

/** Every skill that Claude Code has, and how each is used. */
export interface Stock extends Library, Ledger {
  /** Those outside the library. */
  installed: InstalledSkill[];
}

/** Changes nothing. Throws when a library that held skills is gone. */
export function takeStock(context: Context, current?: Library): Stock {
  requireLibrary(context);
  const library = current ?? readLibrary(context);
  const installed = installedSkills(context);
  return { ...library, installed, ...readLedger(context, library, installed) };
}
