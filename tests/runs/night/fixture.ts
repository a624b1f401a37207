import { release } from '../../../demo/conversations.js';
import { candidatesOf } from '../../../src/learn/candidates.js';
import { publishedLessons } from '../../../src/library/lesson-lines.js';
import { readLibrary } from '../../../src/library/library.js';
import { runNight } from '../../../src/runs/night/night.js';
import { naming, reviewing } from '../../support/history.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';

/** How a survey names the job of `release`. */
export const publishing = {
  kind: 'request',
  about: 'publish the site',
  advice: 'To publish the site, check its links and then run `make bundle TARGET=pages`.',
  trigger: { on: 'prompt', match: ['publish the site'] },
};

/** A draft for the job of `release`, with more lines in its procedure. */
export function draftWith(...lines) {
  const steps = [
    'Run `make thumbnails`, then `make site BASE=/notes`.',
    'Run `./scripts/check-links.sh public`.',
    'Run `make bundle TARGET=pages`.',
    ...lines,
  ];
  return ({ prompt }) => ({
    skills: [
      {
        id: /^job (\w+)/m.exec(prompt)[1],
        name: 'publish-site',
        description: 'Build and upload the field-notes site. Use when asked to publish the site.',
        procedure: steps.map((text) => ({ text })),
        pitfalls: [],
        verification: 'The last line is "Bundle complete".',
      },
    ],
  });
}

export const agreeing = {
  survey: naming(publishing),
  revise: { lessons: [] },
  draft: draftWith(),
  review: reviewing(),
};

/** Saves conversations `from` to `to` of the one job; `more` adds to each. */
export function addReleases(box, from, to, more = (talk) => talk) {
  for (let index = from; index < to; index++) more(release(index), index).save(box.logs);
}

/** A sandbox whose logs hold one ready job. */
export function withOneJob(env = {}, more = undefined) {
  const box = sandbox(env);
  addReleases(box, 0, 6, more);
  return box;
}

/** One night in process. Without a script, the offline writer writes. */
export async function night(box, script, { limits, ...options } = {}) {
  const model = script && scriptedModel(script, limits);
  const context = await box.context(options);
  const result = await runNight(context, model ? { model } : { writer: 'offline' });
  const sent = model?.requests ?? [];
  return {
    ...result,
    sent,
    purposes: sent.map(({ purpose }) => purpose),
    context,
    candidates: candidatesOf(context),
    lines: publishedLessons(readLibrary(context)),
  };
}

export const names = (skills) => skills.map(({ name }) => name);

/** The same script for the mock API, which sees a request's schema and not its purpose. */
export const answeringAs = (script) => (request) => {
  const { sightings, skills, reviews } = request.schema.properties;
  const answer = script[sightings ? 'survey' : skills ? 'draft' : reviews ? 'review' : 'revise'];
  return { output: typeof answer === 'function' ? answer(request) : answer };
};
