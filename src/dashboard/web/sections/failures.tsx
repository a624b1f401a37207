import type { VNode } from 'preact';
import type { Dashboard, FailureView } from '../../types.js';
import { longDate } from '../format.js';
import { Badge, Empty, Fold, Meter, Section, type Tone, useFirst } from '../parts/layout.js';
import { SkillLink } from '../parts/skill-link.js';
import { Command, DiffView, Prose } from '../parts/text.js';

type Patch = FailureView['patches'][number];

const STATES: Record<FailureView['state'], [string, Tone]> = {
  open: ['patch due', 'warn'],
  patched: ['patched', 'good'],
  proposed: ['patch waits for you', 'info'],
  dropped: ['patch dropped', 'bad'],
  passing: ['passes as it is', 'plain'],
  kept: ['noted', 'plain'],
};

const STOPS: Record<NonNullable<Patch['stoppedBy']>, string> = {
  edits: 'its edits did not fit',
  gates: 'a gate refused it',
  development: 'it failed in development',
  validation: 'it lost on validation',
};

export function Failures({ failures: { types, list } }: Pick<Dashboard, 'failures'>): VNode {
  const most = types[0]?.count ?? 1;
  return (
    <Section
      id="failures"
      title="Failure types"
      about={list.length > 0 && 'What went wrong with skills, and what was done about it.'}
    >
      {list.length === 0 ? (
        <Empty>
          No failure has been found. A conversation is reviewed when a skill is flagged, or when you run{' '}
          <Command verb="reflect CONVERSATION" />.
        </Empty>
      ) : (
        <div class="columns">
          <ul class="rows">
            {types.map(({ type, meaning, count }) => (
              <li key={type} class="gauged">
                <span>
                  <b>{type}</b>
                  <small class="muted">{meaning}</small>
                </span>
                <span class="nowrap">
                  <Meter share={count / most} tone="bad" /> {count}
                </span>
              </li>
            ))}
          </ul>
          <div>
            <FailureList failures={list} />
          </div>
        </div>
      )}
    </Section>
  );
}

export function FailureList({ failures }: { failures: FailureView[] }): VNode {
  const [shown, more] = useFirst(failures, 5);
  return (
    <>
      <ul class="rows">
        {shown.map(({ id, type, skill, summary, happenedAt, state, note, patches }) => (
          <li key={id}>
            {skill && <SkillLink to={skill} />} <Badge>{type}</Badge>{' '}
            <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>{' '}
            <small class="muted nowrap">{longDate(happenedAt)}</small>
            <p>
              <Prose text={summary} /> <span class="muted">{note}</span>
            </p>
            {patches.map((patch, index) => (
              <PatchView key={index} patch={patch} />
            ))}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

function PatchView({ patch: { at, reason, stoppedBy, problems, diff } }: { patch: Patch }): VNode {
  return (
    <Fold summary={`Patch of ${longDate(at)}: ${stoppedBy ? STOPS[stoppedBy] : 'it passed'}`}>
      {() => (
        <>
          <p>
            <Prose text={[reason, ...problems].join(' ')} />
          </p>
          {diff.length > 0 && <DiffView diff={diff} />}
        </>
      )}
    </Fold>
  );
}
