import { join } from 'node:path';
import { unique } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import { writeWhole } from '../common/files.js';
import { normaliseRemote } from '../common/git.js';
import type { LessonLine } from '../common/lesson.js';
import { redactSecrets } from '../common/redact/redact.js';
import { type Briefed, briefingFiles, lessonRows } from './briefing.js';
import { writeScripts } from './install.js';
import { triggerProblem } from './match.js';

export interface TeamLesson extends LessonLine {
  skill: string;
  /** The SKILL.md that holds its line, from the plugin's folder. */
  file: string;
  /** Its project's git remote, in any spelling. Null when it holds everywhere. */
  remote: string | null;
  /** Its skill is a job's, and is named when it is told. */
  isJob?: boolean;
}

/** Gives a plugin hooks that need no `harvest` and name nothing of this machine. The first lessons get room first. */
export function writeTeamHooks(plugin: string, lessons: TeamLesson[], { stops = false } = {}): string[] {
  const safe = lessons.filter(({ text }) => !redactSecrets(text).includes('[REDACTED:'));
  const briefed = safe.map(({ skill, file, remote, isJob, ...line }): Briefed => {
    const project = remote && (normaliseRemote(remote) ?? remote);
    const how = { told: !triggerProblem(line), onError: true, stops: stops && line.stops };
    return { ...how, line, project, skill, file, isJob: isJob ?? line.trigger.kind === 'prompt', isPersons: false };
  });
  const remotes = unique(briefed.flatMap(({ project }) => project ?? [])).map((remote) => ['remote', remote, remote]);
  const files = writeScripts(plugin, (message) => {
    throw new HarvestError(message);
  });
  const briefing = briefingFiles([...remotes, ...lessonRows(briefed)]).map(([suffix, text]) => {
    const path = join(plugin, 'hooks', `briefing${suffix}`);
    writeWhole(path, text);
    return path;
  });
  return [...files, ...briefing];
}
