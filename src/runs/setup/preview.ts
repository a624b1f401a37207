import { sum } from '../../common/collections.js';
import type { Candidate } from '../../learn/candidates.js';
import { scanLogs } from '../../learn/scan.js';
import { surveyLogs } from '../../learn/survey/survey.js';
import { type Context, inScratch } from '../../store/context.js';
import { listConversations } from '../../store/conversations.js';
import { logsSettings, type Settings } from '../../store/settings/schema.js';
import { chooseWriter } from '../night/choose-writer.js';
import { writeDue } from '../night/write-due.js';

export type OtherAgent = Settings['logs']['share'][number];

/** A scan in scratch state, of which nothing is kept. */
export interface Preview {
  conversations: number;
  /** Best first. */
  candidates: Candidate[];
  /** Agents other than Claude Code whose logs were found. */
  agents: OtherAgent[];
  firstNight(share: OtherAgent[]): Promise<FirstNight>;
}

export interface FirstNight {
  writer: Settings['writer'];
  /** The titles of the jobs that would be drafted. */
  drafts: string[];
  /** Jobs that the limits leave for later nights. */
  postponed: number;
  calls: number;
  bytes: number;
  estimatedUsd: number;
}

// For a rough figure only: Sonnet's list prices, and a usual answer with its thinking.
const USD_PER_TOKEN = { sent: 3e-6, received: 15e-6 };
const BYTES_PER_TOKEN = 3;
const ANSWER_TOKENS = 2500;
// What a survey names is then revised, drafted and reviewed.
const CALLS_AFTER_SURVEY = 3;
const BYTES_AFTER_SURVEY = 1.8;

export function preview<Result>(
  context: Context,
  settings: Settings,
  work: (found: Preview) => Promise<Result>,
): Promise<Result> {
  const reporter = { say: (): void => {}, progress: context.reporter.progress };
  return inScratch(context, async (scratch) => work(await previewIn(scratch)), { settings, reporter });
}

async function previewIn(scratch: Context): Promise<Preview> {
  const { settings } = scratch;
  const { candidates, conversations } = await scanLogs(scratch);
  const formats = listConversations(scratch.db, scratch.now()).map(({ format }) => format);
  const others = logsSettings.shape.share.unwrap().element.options;
  return {
    conversations,
    candidates,
    agents: others.filter((other) => formats.some((format) => format.startsWith(other))),
    async firstNight(share: OtherAgent[]): Promise<FirstNight> {
      const night = { ...scratch, settings: { ...settings, logs: { ...settings.logs, share } } };
      const { model, unsent } = chooseWriter(night, {});
      if (model) await surveyLogs(night, model);
      const { rehearsed, written, postponed } = await writeDue(night, model);
      const surveys = unsent.filter(({ purpose }) => purpose === 'survey').length;
      const calls = Math.min(settings.limits.calls, unsent.length + surveys * CALLS_AFTER_SURVEY);
      const bytes = Math.min(
        1000 * settings.limits.kilobytes,
        Math.round(sum(unsent.map((request) => request.bytes)) * BYTES_AFTER_SURVEY),
      );
      const usd = (bytes / BYTES_PER_TOKEN) * USD_PER_TOKEN.sent + calls * ANSWER_TOKENS * USD_PER_TOKEN.received;
      return {
        writer: model ? 'claude' : 'offline',
        drafts: [
          ...rehearsed.map(({ title }) => title),
          ...written.flatMap((one) => (one.status === 'refused' ? [] : one.name)),
        ],
        postponed: postponed.length,
        calls,
        bytes,
        estimatedUsd: Math.round(usd * 100) / 100,
      };
    },
  };
}
