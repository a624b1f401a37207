import type { Episode } from '../common/events.js';
import type { Model } from '../model/types.js';
import type { Context } from '../store/context.js';
import { claudeWriter } from './claude-writer.js';
import type { Writer } from './draft.js';
import { evidenceFor } from './evidence.js';
import type { Grounds } from './gates/grounds.js';
import { offlineWriter } from './offline/writer.js';
import type { Task } from './plan.js';
import { soundnessTest } from './soundness.js';
import { sendableEpisodes, writersScrubber } from './sources.js';
import { triggersOf } from './triggers.js';

interface Material {
  /** Of the job and of the pitfalls near it. */
  episodes: Map<string, Episode>;
  /** Of the job alone. */
  cited: Episode[];
  grounds: Grounds;
}

/** The model writes a job only if it may be shown one of its ready candidates. */
export function writerFor(
  context: Context,
  { job, parent, nearby = [] }: Task,
  { episodes, cited, grounds }: Material,
  model: Model | undefined,
): { writer: Writer; model?: Model } {
  const isSound = soundnessTest(grounds, context.paths.home);
  if (model) {
    const [sendable, scrub] = [sendableEpisodes(context, episodes), writersScrubber(context, parent?.name)];
    const evidence = evidenceFor(job, { episodes: sendable, scrub }, nearby);
    if (evidence.candidates.some((candidate) => candidate.ready)) {
      // The description goes to the reviewer, so what is added to it must be fit to send too.
      const candidates = job.candidates.filter(({ occurrences }) =>
        occurrences.every((one) => sendable.has(one.episode)),
      );
      const triggers = triggersOf({ ...job, candidates }, [...sendable.values()], isSound).map(scrub);
      return { writer: claudeWriter(model, evidence, triggers), model };
    }
    context.reporter.say(`"${job.title}" is written offline: logs.share does not cover its logs.`);
  }
  return { writer: offlineWriter(job, cited, isSound, nearby) };
}
