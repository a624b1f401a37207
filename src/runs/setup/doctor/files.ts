import { accessSync, constants, existsSync } from 'node:fs';
import { messageOf } from '../../../common/errors.js';
import { resolvePath } from '../../../common/paths.js';
import { counted } from '../../../common/text/cut.js';
import { findFiles, type Problem } from '../../../logs/find-files.js';
import { lastSkipped, placesToRead } from '../../../logs/ingest.js';
import { readers } from '../../../logs/readers.js';
import type { Context } from '../../../store/context.js';
import { listProjects } from '../../../store/conversations.js';
import { integrityProblem } from '../../../store/integrity.js';
import { loadSettings } from '../../../store/settings/load.js';
import { describeSkipped } from '../skipped.js';
import type { CheckResult } from './check.js';

export async function checkSettings({ paths: { configFile } }: Context): Promise<CheckResult> {
  try {
    await loadSettings(configFile);
    return { detail: existsSync(configFile) ? configFile : `the defaults (there is no ${configFile})` };
  } catch (error) {
    return { detail: 'not valid, so the other checks use the defaults', fix: messageOf(error) };
  }
}

export function checkLogs(context: Context): CheckResult {
  const { settings, paths } = context;
  const gone = settings.logs.paths.filter((path) => !existsSync(resolvePath(path, paths.home)));
  if (gone.length > 0) return { detail: `gone: ${gone.join(', ')}`, fix: `Correct logs.paths in ${paths.configFile}.` };

  const places = placesToRead(context);
  const problems: Problem[] = [];
  const files = findFiles(places, (path) => readers.some((reader) => reader.mayHold(path)), problems);
  const unreadable = [...problems.map(({ file }) => file), ...files.filter((file) => !isReadable(file))];
  if (unreadable.length > 0) {
    return {
      detail: `${counted(unreadable.length, 'path')} cannot be read, such as ${unreadable[0]}`,
      fix: 'Give yourself read permission (chmod -R u+rX). On macOS, keep logs out of Desktop, Documents and Downloads.',
    };
  }
  if (files.length > 0) return { detail: `${counted(files.length, 'file')}, all readable` };
  return {
    detail: `none in ${places[0]}${places.length > 1 ? ` or ${counted(places.length - 1, 'other place')}` : ''}`,
    fix: 'Have a conversation with your agent first. If its logs are elsewhere, set CLAUDE_CONFIG_DIR or logs.paths.',
  };
}

export function checkDatabase(context: Context): CheckResult {
  const { database } = context.paths;
  let problem: string | undefined;
  try {
    problem = integrityProblem(context.db);
  } catch (error) {
    return { detail: `${database} cannot be opened`, fix: messageOf(error) };
  }
  if (!problem) return { detail: `${database} is sound` };
  return {
    detail: `${database} is damaged: ${problem}`,
    fix: 'Stop the daemon. Restore a backup, or move the file aside with its -wal and -shm files: your skills stay.',
  };
}

export function checkProjects(context: Context): CheckResult {
  const count = listProjects(context.db).length;
  const left = lastSkipped(context);
  const skipped = describeSkipped(left);
  const detail = [`${counted(count, 'project')} read`, ...skipped].join('; ');
  if (count > 0 || skipped.length === 0) return { detail };
  const isForgotten = left.every(({ reason }) => reason === 'forgotten');
  return {
    detail,
    fix: `Every conversation is left out. Run: harvest ${isForgotten ? 'forget --lift FOLDER' : 'init'}`,
  };
}

function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
