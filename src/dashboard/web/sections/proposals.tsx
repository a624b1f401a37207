import type { VNode } from 'preact';
import type { Dashboard } from '../../types.js';
import { Badge, Empty, Fold, Section, useFirst } from '../parts/layout.js';
import { SkillLink } from '../parts/skill-link.js';
import { Command, DiffView, Prose } from '../parts/text.js';

export function Proposals({ proposals }: Pick<Dashboard, 'proposals'>): VNode {
  const [shown, more] = useFirst(proposals, 8);
  const about = proposals.length > 0 && (
    <>
      <Command verb="review" /> takes you through them one by one.
    </>
  );
  return (
    <Section id="proposals" title="Proposals waiting" about={about}>
      {proposals.length === 0 && (
        <Empty>Nothing waits for you. Drafts, merges and changes to skills that you have edited would be here.</Empty>
      )}
      <ul class="rows">
        {shown.map(({ id, kind, skills, title, reason, diff }) => (
          <li key={id}>
            <span class="badges">
              <Badge tone="info">{kind}</Badge>
              {skills.map((name) => (
                <SkillLink key={name} to={name} />
              ))}
            </span>
            <p>
              <Prose text={title} />.{' '}
              <span class="muted">
                <Prose text={reason} />
              </span>
            </p>
            <p>
              <Command verb="accept" name={id} /> <Command verb="reject" name={id} />
            </p>
            {diff.length > 0 && <Fold summary="Show the change">{() => <DiffView diff={diff} />}</Fold>}
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
