import { commonest, tally, unique, uniqueBy } from '../../../common/collections.js';
import { code, type Found, found, listed } from '../pattern.js';
import { isDeclaration, isScript, isSourceFile } from '../work/files.js';
import { procedureOf } from '../work/procedure.js';
import { type Action, areDictated, didWork, occurrenceIn, type Work } from '../work/work.js';
import { type Asked, clausesIn, DONE_BY_SKILL, isCorrection, wordingsOf } from './clauses.js';
import { type Linked, linkToWork } from './linked.js';
import { type LooseClause, looseAmong, reminderOf } from './phrases.js';
import { reminders } from './reminders.js';

const CAUSE_SHARE = 0.6;

/** Requests and corrections that are tied to some work, and the clauses left over, to be grouped by their words alone. */
export function requestsIn(works: Work[]): { requests: Found[]; loose: LooseClause[] } {
  const clauses = clausesIn(works);
  const groups = linkToWork(clauses, works);
  const linked = new Set(groups.flatMap(({ asked }) => [...asked.keys()]));
  const reminded = reminders(clauses).filter(
    (said) => 2 * said.filter((each) => linked.has(each)).length < said.length,
  );
  const taken = new Set([...linked, ...reminded.flat()]);
  return {
    requests: [...groups.map(describe), ...reminded.map(reminderOf)],
    loose: looseAmong(clauses.filter((clause) => !taken.has(clause))),
  };
}

function describe({ asked, key }: Linked): Found {
  const clauses = [...asked.keys()].sort((a, b) => a.work.episode.at - b.work.episode.at);
  const answers = uniqueBy(
    clauses.flatMap((clause) => asked.get(clause) ?? []),
    ({ work }) => work,
  );
  const procedure = procedureOf(answers);
  const phrases = wordingsOf(clauses.map(({ text }) => text));
  const [phrase = ''] = phrases;
  const main = mainStep(
    answers.filter((action) => action.key === key),
    procedure.commands,
  );
  const kind = isCorrection(clauses) ? 'correction' : 'request';
  const causes = answers[0]?.file ? changedEarlier(answers, key) : [];
  const after = causes.length > 0 ? ` after changing ${listed(causes.map(code), 'or')}` : '';
  const steps = procedure.steps.length > 0 ? procedure.steps : [main.step];
  return found({
    kind,
    title: `"${phrase}": ${main.advice}${after}`,
    steps: [...fromMainStep(steps, main.step), ...phrases.slice(1, 3).map((other) => `Also asked as "${other}"`)],
    lesson:
      kind === 'correction'
        ? `Without being asked, ${main.advice}${after || occasion(answers)}; the person keeps having to say "${phrase}".`
        : `When asked to "${phrase}", ${main.advice}.`,
    commands: procedure.commands,
    files: procedure.files,
    phrases,
    occurrences: clauses
      .map((clause) => occurrenceOf(clause, asked.get(clause)))
      .sort((a, b) => b.events.length - a.events.length),
    keys: [key, ...procedure.keys],
    saves: kind === 'correction' ? 5 : 2 + Math.min(procedure.steps.length, 4) / 2,
    objection: areDictated(answers)
      ? DONE_BY_SKILL
      : /(?:^|[ /])readme\.md$/i.test(key) && !after
        ? 'Any agent knows how to edit a README.'
        : undefined,
  });
}

/** The declarations that had been changed, in the same conversation, in many of the times that this was asked for. */
function changedEarlier(answers: Action[], key: string): string[] {
  const earlier = uniqueBy(answers.toReversed(), ({ work }) => work.episode.conversation).map((answer) => {
    const files: string[] = [];
    for (let work: Work | undefined = answer.work; work; work = work.previous) {
      for (const { file, key: other } of work.actions)
        if (file && other !== key && isSourceFile(file) && isDeclaration(file)) files.push(file);
    }
    return unique(files);
  });
  if (earlier.filter((files) => files.length > 0).length < CAUSE_SHARE * earlier.length) return [];
  return tally(earlier.flat())
    .filter(([, count]) => count >= Math.max(2, (CAUSE_SHARE / 2) * earlier.length))
    .slice(0, 3)
    .map(([file]) => file);
}

function mainStep(actions: Action[], commands: string[]): { step: string; advice: string } {
  const [{ file, key }] = actions as [Action];
  // People ask for what a script does, and that it needed mending then is no reason to change it again.
  if (file && isScript(file)) return { step: `Edit ${file}`, advice: `start from the script ${code(file)}` };
  if (file) return { step: `Edit ${file}`, advice: `${file.includes('*') ? 'add or update' : 'update'} ${code(file)}` };
  const [command = key] = procedureOf(actions).commands.filter((each) =>
    key.split(' ').every((word) => each.includes(word)),
  );
  const step = commands.find((each) => each === command) ?? command;
  return { step, advice: `run ${code(step)}` };
}

/** Everyday steps that lead up to the main one are summed up, so that the first lines say what the candidate is. */
function fromMainStep(steps: string[], main: string): string[] {
  const at = steps.indexOf(main);
  return at <= 3 ? steps : [`First: ${listed(steps.slice(0, at - 2))}`, ...steps.slice(at - 2)];
}

function occasion(answers: Action[]): string {
  const next = answers.map(
    ({ work, index }) =>
      work.actions
        .slice(index + 1)
        .findLast((action) => didWork(action) && /^(?:git commit|gh pr create)$/.test(action.key))?.key,
  );
  const usual = commonest(next);
  return usual ? ` before ${usual === 'git commit' ? 'committing' : 'opening a pull request'}` : '';
}

function occurrenceOf({ work, text }: Asked, answer: Action | undefined): Found['occurrences'][number] {
  return occurrenceIn(work, [work.episode.id, ...(answer ? [answer.step.id] : [])], { quote: text });
}
