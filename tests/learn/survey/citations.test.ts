import { describe, expect, it } from 'vitest';
import { Transcript } from '../../../demo/transcript.js';
import { DAY_MS } from '../../../src/common/time.js';
import { listSightings } from '../../../src/store/survey.js';
import { sandbox } from '../../support/sandbox.js';
import { episodesOf, nightOf, START, seesCents, surveyed, WISHES, wish } from './fixture.js';

const talk = (day) => new Transcript({ id: `day-${day}`, at: START + day * DAY_MS, cwd: '/home/dev/till' });

async function answered(talks, patterns) {
  const box = sandbox();
  for (const each of talks) each.save(box.logs);
  const result = await nightOf(box, 60, typeof patterns === 'function' ? patterns : { patterns });
  return { ...result, kept: listSightings(result.context.db), found: await surveyed(result.context) };
}

describe('citations', () => {
  const importing = () => talk(0).prompt('Load the rates. Never force the import!').run('./scripts/rates.sh --all');

  it.each([
    ['correction', { episode: 'e9', quote: 'Load the rates' }, 'no such episode was in the request'],
    ['correction', { episode: 'e1', quote: 'always use sudo' }, 'the person did not type the quoted words'],
    ['correction', { episode: 'e1' }, 'it quotes nothing'],
    ['workflow', { episode: 'e1', steps: [1, 2] }, 'it cites a step that the episode does not have'],
    ['workflow', { episode: 'e1' }, 'it cites no step that worked'],
    ['pitfall', { episode: 'e1', steps: [1] }, 'none of the cited steps failed'],
  ])('drops a %s cited as %j', async (kind, sighting, reason) => {
    const { survey, kept } = await answered([importing()], [{ kind, name: 'Rates', sightings: [sighting] }]);
    expect(survey.dropped).toMatchObject([{ reason }]);
    expect(kept).toEqual([]);
  });

  it('keeps the whole sentence of a quote, and counts an episode once', async () => {
    const sightings = [
      { episode: ' E1', quote: 'Force the import' },
      { episode: 'e1', quote: 'the import' },
    ];
    const { kept } = await answered([importing()], [{ kind: 'correction', name: 'Force it', sightings }]);
    expect(kept).toMatchObject([{ quote: 'Never force the import!' }]);
  });

  it('keeps nothing of an answer that is mostly false', async () => {
    const sightings = [
      { episode: 'e1', quote: 'Load the rates' },
      ...['e7', 'e8', 'e9'].map((episode) => ({ episode })),
    ];
    const { kept, failure } = await answered([importing()], [{ kind: 'request', name: 'Rates', sightings }]);
    expect({ kept, failure }).toMatchObject({ kept: [], failure: { kind: 'bad-answer' } });
  });

  it('does not add up episodes that have nothing in common', async () => {
    const said = [
      'paint the header',
      'translate emails',
      'shrink pictures',
      'tidy imports',
      'cache tokens',
      'sort rows',
    ];
    const sightings = said.map((quote, index) => ({ episode: `e${index + 1}`, quote }));
    const talks = said.map((words, day) => talk(day).prompt(words).reply('Done.'));
    const { kept, found } = await answered(talks, [{ kind: 'correction', name: 'Skip the checks', sightings }]);
    expect(kept).toHaveLength(6);
    expect(found).toEqual([]);
  });

  it('adds up one wish in other words, under the name that the model gave it', async () => {
    const said = ['the live database holds terabytes', 'assume thousands of tills', 'paint the header'];
    const sightings = said.map((quote, index) => ({ episode: `e${index + 1}`, quote }));
    const name = 'Design for a large database and thousands of tills';
    const talks = said.map((words, day) => talk(day).prompt(words).reply('Done.'));
    const { found } = await answered(talks, [{ kind: 'correction', name, sightings }]);
    expect(found).toMatchObject([{ title: name, conversations: 2 }]);
    expect(found[0].steps).toContain('You said: "assume thousands of tills"');
  });

  it('counts a correction across projects', async () => {
    const { found } = await answered([wish(0, 0, '/home/dev/till'), wish(1, 1, '/home/dev/bank')], seesCents);
    expect(found).toMatchObject([{ project: null, conversations: 2 }]);
    expect(found[0].phrases.toSorted()).toEqual(WISHES.slice(0, 2));
  });

  it('tells a pitfall by the error and cure that the logs hold', async () => {
    const errors = ['error: ledger socket refused the handshake', 'fatal: nobody listens on ledger'];
    const talks = ['report', 'export'].map((job, day) =>
      talk(day)
        .prompt(`make the ${job}`)
        .fail(`./scripts/${job}.sh`, errors[day])
        .run('./scripts/tunnel.sh --open')
        .run(`./scripts/${job}.sh`),
    );
    const { kept } = await answered(talks, (request) => {
      const sightings = Object.keys(episodesOf(request)).map((episode) => ({ episode, steps: [1, 2] }));
      return { patterns: [{ kind: 'pitfall', name: 'Open the tunnel first', sightings }] };
    });
    expect(kept).toMatchObject(
      errors.map((error) => ({ failure: { error, how: 'first' }, steps: [{ text: './scripts/tunnel.sh --open' }] })),
    );
  });
});
