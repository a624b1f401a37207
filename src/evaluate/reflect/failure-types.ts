import type { Settings } from '../../store/settings/schema.js';

const BUILT_IN = {
  'missed-trigger': 'A listed skill fitted the request, and was not loaded.',
  'wrong-skill': 'A skill was loaded for work that it is not for.',
  'wrong-mode': 'The right skill, used the wrong way, such as doing when the person asked for a plan.',
  'stuck-in-mode': 'The agent kept to a skill after the person had moved on.',
  'outdated-step': 'A step of the skill no longer works, and something else does.',
  'missing-step': 'The skill leaves out a step that the work needed.',
  'too-long': 'The reply was much longer than the person wanted.',
  'too-many-questions': 'The agent asked what it could have found out or decided.',
  'advice-too-early': 'The agent advised before it had understood.',
  overclaiming: 'The agent claimed more than it had checked.',
};

/** Name → meaning: the built-in types, and those that the person has added. */
export function failureTypes({ prove }: Settings): Record<string, string> {
  return { ...BUILT_IN, ...prove.failureTypes };
}
