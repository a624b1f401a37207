import { Transcript } from '../../demo/transcript.js';

export const DAY = 86_400_000;
export const START = Date.parse('2026-03-02T09:00:00Z');
export const SHOP = '/home/dev/shop';

const NOUNS = 'invoice basket search avatar export banner coupon ledger report filter webhook locale'.split(' ');
const TROUBLES = 'crashes hangs flickers leaks overflows doubles vanishes stalls drifts misroutes truncates'.split(' ');

/** Saves `count` more made-up conversations, one a day. Each begins with a request and an edit that no other has. */
export function talks(box, count, script = (talk) => talk, cwd = SHOP) {
  for (let index = 0; index < count; index++) {
    box.talked = (box.talked ?? 0) + 1;
    const [noun, trouble] = [NOUNS[box.talked % NOUNS.length], TROUBLES[box.talked % TROUBLES.length]];
    const talk = new Transcript({ id: `talk-${box.talked}`, at: START + box.talked * DAY, cwd });
    script(talk.prompt(`the ${noun} ${trouble}`).edit(`src/${noun}/${trouble}.py`), index);
    talk.save(box.logs);
  }
  return box;
}

/** Citations of every entry of a survey's digest whose first line has these words. */
export function citing({ prompt }, words) {
  const entries = prompt.split('\n').filter((line) => /^[a-z]\d+ /.test(line) && line.split(' ← ')[0].includes(words));
  return entries.map((line) => `${line.split(' ')[0]} ${line.startsWith('p') ? words : ''}`.trim());
}

/** A survey that names these lessons, unless it is told that it has. `about` is the words that each cites. */
export function naming(...lessons) {
  return (request) => {
    const known = /<known>[\s\S]*<\/known>/.exec(request.prompt)?.[0].split('\n') ?? [];
    const idOf = ({ advice }) => known.find((line) => line.includes(advice))?.split(' ')[0];
    const cited = lessons.map((one) => ({ title: one.advice.slice(0, 60), ...one, cites: citing(request, one.about) }));
    return {
      lessons: cited.filter((one) => !idOf(one)),
      sightings: cited.filter(idOf).map((one) => ({ lesson: idOf(one), cites: one.cites })),
    };
  };
}

/** A review that gives every draft the same verdict, or what `verdictOf` makes of its first line. */
export function reviewing(verdictOf = () => ({ verdict: 'pass' })) {
  return ({ prompt }) => ({
    reviews: [...prompt.matchAll(/^id (\w+)(.*)/gm)].map(([, id, text]) => ({ id, ...verdictOf(text) })),
  });
}
