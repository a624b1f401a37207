import { digest } from '../../common/text/hash.js';
import { refusedProjects } from '../../logs/projects/choice.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import { outgoing } from '../../model/outgoing.js';
import type { Model, ModelRequest } from '../../model/types.js';
import { type CaseResult, type CaseStatus, getBenchAnswer, putBenchAnswer } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import { type Case, NO_SKILL } from '../cases/case.js';
import { listingOf, routeRequest } from '../route/by-model.js';
import { lexicalRouter, type Route } from '../route/lexical.js';
import { type Choice, routeFaults, tryResponse } from './checks.js';
import { type BenchSkill, listedIn, nameResolver } from './skills.js';

export interface Trial {
  skills: BenchSkill[];
  /** Without it, the lexical router decides route cases and response cases are skipped. */
  ask?: Ask;
  /** The cases are ours, and outlive the skills they were made for: one whose skill is gone is skipped, not failed. */
  areOwnCases: boolean;
  /** Spares the calls that answer response cases without their skill. */
  withSkillOnly?: boolean;
  progress?(message: string): void;
}

export interface TrialResult {
  cases: CaseResult[];
  /** Each made a case be skipped. */
  interruptions: (BudgetSpent | ModelFailure)[];
}

type Verdict = Omit<CaseResult, 'id' | 'kind' | 'skill' | 'split'>;

export type Ask = <Answer>(request: ModelRequest<Answer>) => Promise<Answer>;

/** One result for each case, in order. Nothing is stored but the model's answers. */
export async function runCases(context: Context, cases: Case[], given: Trial): Promise<TrialResult> {
  const refused = given.ask ? refusedProjects(context) : new Set<string>();
  const trial = { ...given, skills: given.skills.filter(({ project }) => !refused.has(project ?? '')) };
  const nameOf = nameResolver(trial.skills);
  const choose = chooser(context, trial, nameOf);
  const decide = async (one: Case): Promise<Verdict> => {
    if (refused.has(one.project ?? '')) return skipped('the settings leave its project out');
    const name = nameOf(one.skill);
    const skill = trial.skills.find((other) => other.name === name);
    const isNeeded = name !== NO_SKILL && (one.kind === 'response' || one.expected_route || trial.areOwnCases);
    if (one.kind === 'response' && !trial.ask) return skipped('a response case needs a model');
    if (isNeeded && !skill) return (trial.areOwnCases ? skipped : failed)(`there is no skill ${name} in the folder`);
    if (one.kind === 'response' && trial.ask) return respond(trial.ask, one, skill, trial.withSkillOnly);
    if (isNeeded && skill?.hidden) {
      return (skill.status === 'stale' ? skipped : failed)(`${name} is hidden from the model`);
    }
    const choice = await choose(one);
    const reasons = routeFaults(one, choice, nameOf);
    const selected = [choice.primary, ...(choice.secondary ? [choice.secondary] : [])];
    return { status: statusOf(reasons), reasons, router: trial.ask ? 'model' : 'lexical', selected };
  };

  const result: TrialResult = { cases: [], interruptions: [] };
  for (const one of cases) {
    trial.progress?.(`Case ${result.cases.length + 1} of ${cases.length}: ${one.id}`);
    const verdict = await decide(one).catch((error) => {
      if (!(error instanceof BudgetSpent || error instanceof ModelFailure)) throw error;
      result.interruptions.push(error);
      return skipped(error instanceof BudgetSpent ? 'the model was not asked' : `the model failed (${error.kind})`);
    });
    result.cases.push({ id: one.id, kind: one.kind, skill: nameOf(one.skill), split: one.split, ...verdict });
  }
  return result;
}

function chooser(
  context: Context,
  { skills, ask }: Trial,
  nameOf: (written: string) => string,
): (one: Case) => Promise<Choice> {
  const routers = new Map<string | undefined, (prompt: string) => Route>();
  return async ({ project, turns }) => {
    const listed = listedIn(skills, project);
    if (ask) {
      const answer = await ask(routeRequest(listingOf(context, listed), turns));
      const secondary = [NO_SKILL, answer.primary].includes(answer.secondary) ? undefined : nameOf(answer.secondary);
      return { primary: nameOf(answer.primary), secondary };
    }
    const route = routers.get(project) ?? lexicalRouter(listed);
    routers.set(project, route);
    const typed = turns.filter(({ role }) => role === 'user').map(({ content }) => content);
    // A last turn such as "yes, do that" leans on the ones before it.
    const last = route(typed.at(-1) ?? '');
    const { primary, secondary, ranking } = last.primary === NO_SKILL ? route(typed.join('\n')) : last;
    return { primary, secondary, runnerUp: ranking[1]?.name };
  };
}

async function respond(ask: Ask, one: Case, skill?: BenchSkill, withSkillOnly = false): Promise<Verdict> {
  const { response, faults } = await tryResponse(ask, one, skill);
  const withoutSkill = skill && !withSkillOnly ? statusOf((await tryResponse(ask, one)).faults) : undefined;
  return { status: statusOf(faults), reasons: faults, response, withoutSkill };
}

function statusOf(faults: string[]): CaseStatus {
  return faults.length === 0 ? 'pass' : 'fail';
}

function skipped(reason: string): Verdict {
  return { status: 'skipped', reasons: [reason] };
}

function failed(reason: string): Verdict {
  return { status: 'fail', reasons: [reason] };
}

/** The model behind a cache. A request holds the skill and the case, so a change to either, or to the model, asks anew. */
export function cachedAsk(context: Context, model: Pick<Model, 'name' | 'ask'>, fresh = false): Ask {
  const { effort, maxThinkingTokens } = context.settings.model;
  return async <Answer>(request: ModelRequest<Answer>): Promise<Answer> => {
    const key = digest(JSON.stringify([model.name, effort, maxThinkingTokens, outgoing(request)]), 32);
    const answer = (fresh ? undefined : getBenchAnswer<Answer>(context.db, key)) ?? (await model.ask(request));
    putBenchAnswer(context.db, key, answer, context.now());
    return answer;
  };
}

/** Only what the model has already answered. Any other case is left undecided. */
export function askedBefore(context: Context, modelName: string): Ask {
  return cachedAsk(context, { name: modelName, ask: () => Promise.reject(new BudgetSpent('It was not asked.')) });
}
