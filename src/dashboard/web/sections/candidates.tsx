import type { VNode } from 'preact';
import { counted } from '../../../common/text/cut.js';
import type { CandidateView, Dashboard } from '../../types.js';
import { Badge, Empty, Fold, Meter, Section, useFirst } from '../parts/layout.js';
import { Command, Prose, Sightings, timesSeen } from '../parts/text.js';

export function Candidates({ data }: { data: Dashboard }): VNode {
  const { needed, total, list } = data.candidates;
  const [shown, more] = useFirst(list, 8);
  const rule = `A lesson needs ${counted(needed.conversations, 'conversation')}. A job also needs to be asked for ${counted(needed.occurrences, 'time')}.`;
  return (
    <Section id="candidates" title="Candidates on their way" about={rule}>
      {list.length === 0 && (
        <Empty>Nothing new has repeated. Whatever comes up twice is listed here, with how far it has to go.</Empty>
      )}
      <ul class="rows">
        {shown.map((candidate) => (
          <Row key={candidate.id} candidate={candidate} />
        ))}
      </ul>
      {more}
      {total > list.length && (
        <small class="muted">
          {' '}
          <Command verb="scan" /> has {total - list.length} more.
        </small>
      )}
    </Section>
  );
}

function Row({ candidate }: { candidate: CandidateView }): VNode {
  const { id, kind, title, project, steps, ready, held, isSurveyed, occurrences, toGo } = candidate;
  const facts = [kind, project ?? 'every project', timesSeen(candidate), ...(isSurveyed ? ['named by the model'] : [])];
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
                To write it now: <Command verb="scan" />, then <Command verb="draft" name={id} />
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
      {ready || held ? (
        <Badge tone={held ? 'warn' : 'good'}>{held ? 'held back' : 'ready'}</Badge>
      ) : (
        <small class="nowrap muted">
          <Meter share={occurrences / (occurrences + toGo)} tone="info" /> {toGo} to go
        </small>
      )}
    </li>
  );
}
