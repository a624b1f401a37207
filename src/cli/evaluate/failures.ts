import { counted } from '../../common/text/cut.js';
import type { Changes } from '../../evaluate/bench/bench.js';
import type { Patching } from '../../evaluate/patch/failing-skills.js';
import { changedLines } from '../../evaluate/patch/request.js';
import type { Failure } from '../../store/failures.js';

const SHOWN_REGRESSIONS = 3;

/** What a night did about failures, as lines. None when there was nothing to do. */
export function describePatching(
  { failures, postponed }: Omit<Patching, 'failure'>,
  { regressions }: Changes,
): string[] {
  const some = regressions.slice(0, SHOWN_REGRESSIONS).join(', ');
  return [
    // Why a patch was dropped is a matter of its cases, which the dashboard shows.
    ...failures.flatMap((one) =>
      one.state === 'patched' || one.state === 'proposed' ? describeFailure({ ...one, case: undefined }) : [],
    ),
    ...postponed.map(({ skill, reason }) => `Patching ${skill} is still due. ${reason}`),
    ...(some
      ? [`${counted(regressions.length, 'case')} began to fail, such as ${some}. harvest bench shows why.`]
      : []),
  ];
}

export function describeFailure(failure: Failure): string {
  const { skill, type, summary, patches } = failure;
  const passed = patches.find(({ stoppedBy }) => !stoppedBy);
  const lines = [
    `Failure of ${skill ?? 'no skill'} (${type}): ${summary}`,
    ...(failure.case ? [`Case: ${failure.case}`] : []),
    stateOf(failure),
    ...(passed ? changedLines(passed) : []),
  ];
  return lines.join('\n  ');
}

function stateOf({ state, note = '', proposal }: Failure): string {
  switch (state) {
    case 'open':
      return `Due for a patch. ${note}`.trim();
    case 'patched':
      return `Patched: ${note}`;
    case 'proposed':
      return `A patch waits for harvest accept ${proposal}: ${note}`;
    default:
      return `Not patched. ${note}`;
  }
}
