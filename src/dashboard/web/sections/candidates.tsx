import type { VNode } from 'preact';
import { counted } from '../../../common/text/cut.js';
import type { CandidateView, Dashboard } from '../../types.js';
import { Badge, Empty, Fold, Meter, Section, useFirst } from '../parts/layout.js';
import { Command, Prose, Sightings, timesSeen } from '../parts/text.js';

type Needed = Dashboard['candidates']['needed'];

export function Candidates({ candidates: { needed, total, list } }: Pick<Dashboard, 'candidates'>): VNode {
  const [shown, more] = useFirst(list, 8);
  const rule = `A candidate is ready when seen ${counted(needed.occurrences, 'time')} in ${counted(needed.conversations, 'conversation')}.`;
  return (
    <Section id="candidates" title="Candidates on their way" about={rule}>
      {list.length === 0 && (
        <Empty>Nothing new has repeated. Whatever comes up twice is listed here, with how far it has to go.</Empty>
      )}
      <ul class="rows">
        {shown.map((candidate) => (
          <Row key={candidate.id} candidate={candidate} needed={needed} />
        ))}
      </ul>
      {more}
      {total > list.length && (
        <small class="muted">
          {' '}
          <code>harvest scan</code> has {total - list.length} more.
        </small>
      )}
    </Section>
  );
}

function Row({ candidate, needed }: { candidate: CandidateView; needed: Needed }): VNode {
  const { id, kind, title, project, steps, ready, held, isSurveyed, occurrences, conversations } = candidate;
  const facts = [
    kind,
    project ?? 'every project',
    timesSeen(candidate),
    ...(isSurveyed ? ['found by the survey'] : []),
  ];
  const toGo = Math.max(needed.occurrences - occurrences, needed.conversations - conversations);
  return (
    <li class="gauged">
      <div>
        <Prose text={title} />
        <Fold summary={facts.join(' · ')}>
          {() => (
            <>
              {steps.length > 0 && <pre>{steps.join('\n')}</pre>}
              <Sightings evidence={candidate} />
              <small class="muted">
                To write it now: <code class="command">harvest scan</code>, then <Command verb="draft" name={id} />
              </small>
            </>
          )}
        </Fold>
        {held && (
          <small class="muted">
            <Prose text={held} />
          </small>
        )}
      </div>
      {ready ? (
        <Badge tone={held ? 'warn' : 'good'}>{held ? 'held back' : 'ready'}</Badge>
      ) : (
        <small class="nowrap muted">
          <Meter share={1 - toGo / Math.max(needed.occurrences, needed.conversations)} tone="info" /> {toGo} to go
        </small>
      )}
    </li>
  );
}
