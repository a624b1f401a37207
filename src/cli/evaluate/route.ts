import { UsageError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import { listedIn, skillsIn } from '../../evaluate/bench/skills.js';
import { NO_SKILL } from '../../evaluate/cases/case.js';
import { LOAD_SCORE, lexicalRouter } from '../../evaluate/route/lexical.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';
import { typedFolder } from './folders.js';

const SHOWN = 5;

export function route(context: Context, { args, options }: Input<{ skills?: string; project?: string }>): Report {
  const prompt = args.join(' ').trim();
  if (!prompt) throw new UsageError('The prompt is empty. Give one, as in: harvest route "open a pull request"');
  const folder = typedFolder(context, options.skills, 'skills') ?? context.paths.library;
  const { skills, problems } = skillsIn(context, folder);
  const listed = listedIn(skills, options.project);
  const { primary, secondary, ranking } = lexicalRouter(listed)(prompt);
  for (const { message } of problems) context.reporter.say(message);
  const top = ranking.slice(0, SHOWN).map((match) => ({ ...match, score: Number(match.score.toFixed(2)) }));
  const rows = top.map(({ score, name, words }) => [score.toFixed(2), name, words.join(' ') || '(its body only)']);
  const note =
    listed.length === 0
      ? `${folder} holds no skill that the model is shown. Name another folder with --skills.`
      : `Lexical router, ${counted(listed.length, 'skill')}; one loads from ${LOAD_SCORE.toFixed(2)} up. A model may choose otherwise.`;
  return {
    json: {
      router: 'lexical',
      primary,
      secondary: secondary ?? null,
      score: primary === NO_SKILL ? null : top[0]?.score,
      runnersUp: top.filter(({ name }) => name !== primary),
    },
    text: () =>
      [
        `Choice: ${primary}${secondary ? `, then ${secondary}` : ''}`,
        ...(rows.length > 0 ? [table(['Score', 'Skill', 'Shared words'], rows)] : []),
        note,
      ].join('\n\n'),
  };
}
