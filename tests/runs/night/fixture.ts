import { release } from '../../../demo/conversations.js';
import { runNight } from '../../../src/runs/night/night.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';

export const PASS = { verdict: 'pass' };

/** A draft for the job of `release`, with one more line in its procedure. */
export function draftWith(line = '') {
  return {
    name: 'publish-site',
    description: 'Build and upload the field-notes site. Use when asked to publish the site.',
    body: [
      '# Publish the site\n\n## Procedure\n',
      '1. Run `make thumbnails`, then `make site BASE=/notes`.',
      '2. Run `./scripts/check-links.sh public`.',
      '3. Run `make upload TARGET=production`.',
      line,
      '\n## Pitfalls\n\nNone seen.\n\n## Verification\n\n- The last line is `Upload complete`.',
    ].join('\n'),
  };
}

export const good = draftWith();
export const invented = draftWith('4. Run `make purge-cdn`.');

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
  return { ...result, sent: model?.requests ?? [], context };
}

export const names = (skills) => skills.map(({ name }) => name);
