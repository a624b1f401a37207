import { Transcript } from '../../../demo/transcript.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { sandbox } from '../../support/sandbox.js';

const DAY = 86_400_000;
const START = Date.parse('2026-03-02T09:00:00Z');
const NOUNS = 'invoice basket search avatar export banner coupon ledger report filter webhook locale'.split(' ');
const TROUBLES =
  'crashes hangs flickers leaks overflows doubles vanishes stalls drifts misroutes truncates rounds'.split(' ');

/** Made-up conversations, one a day, in which only what a test plants repeats. */
export class History {
  transcripts = [];

  constructor(cwd = '/home/dev/shop') {
    this.cwd = cwd;
  }

  /** `script` gets a conversation and its number in this batch. */
  repeat(count, script, cwd = this.cwd) {
    for (let index = 0; index < count; index++) {
      const number = this.transcripts.length;
      const transcript = new Transcript({ id: `talk-${number}`, at: START + number * DAY, cwd });
      this.transcripts.push(transcript);
      script(transcript, index);
    }
    return this;
  }

  /** Everyday work, against which a pattern has to stand out. */
  background(count = 12) {
    return this.repeat(count, (talk) => ordinary(talk).run('git status').run('git add -A && git commit -m "fix"'));
  }

  async scan(box = sandbox(), options = {}) {
    for (const transcript of this.transcripts) transcript.save(box.logs);
    const ranking = await scanLogs(await box.context(options));
    return { ...ranking, ready: ranking.candidates.filter(({ ready }) => ready) };
  }
}

/** A request and an edit that no other conversation has. */
export function ordinary(talk) {
  const number = Number(talk.id.replace('talk-', ''));
  const noun = NOUNS[number % NOUNS.length];
  const trouble = TROUBLES[(number + Math.floor(number / NOUNS.length)) % TROUBLES.length];
  return talk.prompt(`the ${noun} ${trouble}`).edit(`src/${noun}/${trouble}.py`);
}
