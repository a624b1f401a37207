import { groupBy, sum } from '../../common/collections.js';
import { countConversations, episodeShare } from './pattern.js';
import type { Candidate, Job } from './types.js';

const JOINING_SHARE = 0.5;
const SAME_JOB_SHARE = 0.7;
const MIN_CARRIED = 3;
const HANDS_IN = /\b(?:gh pr|glab mr) create\b/;
const MAX_IN_JOB = 8;
const MAX_LESSONS = 14;

/** Groups candidates, which come best first, into what one skill each is written from. Each is in one job at most. */
export function jobsOf(candidates: Candidate[]): Job[] {
  const jobs: Job[] = [];
  const homeless: Candidate[] = [];
  const usable = candidates.filter((candidate) => candidate.ready || isWorthCarrying(candidate));
  const leading = usable.filter((candidate) => candidate.ready && leadsJob(candidate));
  for (const candidate of [...leading, ...usable.filter((each) => !leading.includes(each))]) {
    const job = jobs.find((each) => each.candidates.length < MAX_IN_JOB && belongsTo(candidate, each));
    if (job) job.candidates.push(candidate);
    else if (leading.includes(candidate)) jobs.push(jobLedBy(candidate));
    else if (candidate.lesson && (candidate.ready || !leadsJob(candidate))) homeless.push(candidate);
  }
  for (const [project, lessons] of groupBy(homeless, (candidate) => candidate.project)) {
    const ranked = lessons.sort((a, b) => Number(b.ready) - Number(a.ready)).slice(0, MAX_LESSONS);
    const title = project ? `Small lessons of ${project}` : 'Small lessons for every project';
    if (ranked[0]?.ready)
      jobs.push({ id: `lessons:${project ?? ''}`, kind: 'lessons', project, title, candidates: ranked });
  }
  return jobs.sort((a, b) => worthOf(b) - worthOf(a));
}

/** A job for one candidate, ready or not, with whatever belongs to it. */
export function jobAround(lead: Candidate, candidates: Candidate[]): Job {
  const job = jobLedBy(lead);
  const members = candidates.filter((each) => each.id !== lead.id && isWorthCarrying(each) && belongsTo(each, job));
  job.candidates.push(...members.slice(0, MAX_IN_JOB - 1));
  return job;
}

function jobLedBy(candidate: Candidate): Job {
  const { id, project, title } = candidate;
  return { id, kind: 'job', project, title, candidates: [candidate] };
}

/** Something a person would ask for. A rule such as "after changing this, run that" is a lesson instead. */
function leadsJob({ kind, wantedName, foundBy, lesson, after, commands, files }: Candidate): boolean {
  if (wantedName || foundBy === 'nomination' || kind === 'request') return true;
  return kind === 'workflow' && !after && !(lesson && files.length > 0 && commands.length === 0);
}

/** Below the threshold, a likeness of words is too often chance, and a request is another job. */
function isWorthCarrying({ kind, objection, conversations, lesson, ready, commands, files }: Candidate): boolean {
  const isTiedToWork = kind !== 'request' && commands.length + files.length > 0;
  return ready || (!objection && conversations >= MIN_CARRIED && lesson !== undefined && isTiedToWork);
}

function belongsTo(candidate: Candidate, { project, candidates: [lead] }: Job): boolean {
  if (!lead || candidate.project !== project || candidate.foundBy === 'nomination') return false;
  const share = episodeShare(candidate.occurrences, lead.occurrences);
  if (leadsJob(candidate)) return share >= SAME_JOB_SHARE || isStepBefore(candidate, lead);
  // The agent asks for that skill by name, so whatever concerns the name is its business.
  const name = lead.wantedName;
  if (name && [candidate.failure?.command, candidate.lesson].some((text) => text?.includes(name))) return true;
  return (
    share >= JOINING_SHARE || (candidate.kind === 'correction' && conversationShare(candidate, lead) >= SAME_JOB_SHARE)
  );
}

/** One step that the person keeps asking for before work is handed in is a step of handing it in. */
function isStepBefore({ commands, files, occurrences, conversations }: Candidate, lead: Candidate): boolean {
  if (commands.length + files.length !== 1 || !lead.commands.some((command) => HANDS_IN.test(command))) return false;
  const handedIn = new Map(lead.occurrences.map(({ conversation, at }) => [conversation, at]));
  const before = occurrences.filter(({ conversation, at }) => at <= (handedIn.get(conversation) ?? -1));
  return countConversations(before) >= JOINING_SHARE * conversations;
}

/** A correction comes in the episode after the one that it corrects. */
function conversationShare(candidate: Candidate, lead: Candidate): number {
  const conversations = new Set(lead.occurrences.map(({ conversation }) => conversation));
  return (
    candidate.occurrences.filter(({ conversation }) => conversations.has(conversation)).length /
    candidate.occurrences.length
  );
}

function worthOf({ candidates }: Job): number {
  return sum(candidates.filter(({ ready }) => ready).map(({ worth }) => worth));
}
