import type { ComponentChildren, VNode } from 'preact';
import { sum } from '../../../common/collections.js';
import { counted } from '../../../common/text/cut.js';
import type { Dashboard } from '../../types.js';
import { dollars, longDate, shortDate } from '../format.js';
import { Section, useFirst } from '../parts/layout.js';
import { SkillLink } from '../parts/skill-link.js';
import { Prose } from '../parts/text.js';
import { FlagBadge } from './skill.js';

const RECENT_WEEKS = 4;

/** The page in four figures, and whatever is wrong. */
export function Glance({ data }: { data: Dashboard }): VNode {
  const { skills, proposals, candidates, cost, lastRun, problems } = data;
  const published = skills.filter(({ status, builtIn }) => (status === 'active' || status === 'stale') && !builtIn);
  const used = published.filter(({ weeklyUses }) => sum(weeklyUses.slice(-RECENT_WEEKS)) > 0);
  const [troubles, more] = useFirst<ComponentChildren>(
    [
      ...(lastRun?.error ? [`The run of ${longDate(lastRun.startedAt)} failed: ${lastRun.error}`] : []),
      ...problems,
      ...skills.flatMap((skill) =>
        skill.flags.map((flag) => (
          <>
            <SkillLink to={skill} /> <FlagBadge flag={flag} /> <Prose text={flag.summary} />
          </>
        )),
      ),
    ],
    5,
  );
  return (
    <>
      <div class="tiles">
        <Tile to="library" value={published.length} name="Skills published">
          {used.length} used in the last {RECENT_WEEKS} weeks
        </Tile>
        <Tile to="proposals" value={proposals.length} name="Waiting for you">
          {proposals.length > 0 ? 'drafts and proposals' : 'nothing to decide'}
        </Tile>
        <Tile to="candidates" value={candidates.total} name="Candidates">
          {candidates.ready} ready to be written
        </Tile>
        <Tile to="cost" value={dollars(sum(cost.month.map(({ costUsd }) => costUsd)))} name="Cost in 30 days">
          {counted(sum(cost.month.map(({ calls }) => calls)), 'model call')}
          {lastRun && `; last run ${shortDate(lastRun.startedAt)}`}
        </Tile>
      </div>
      {troubles.length > 0 && (
        <Section id="attention" title="Needs attention">
          <ul class="rows">
            {troubles.map((trouble, index) => (
              <li key={index}>{trouble}</li>
            ))}
          </ul>
          {more}
        </Section>
      )}
    </>
  );
}

function Tile(props: { to: string; name: string; value: string | number; children: ComponentChildren }): VNode {
  return (
    <a class="tile" href={`#${props.to}`}>
      <span>{props.name}</span>
      <strong>{props.value.toLocaleString('en')}</strong>
      <small class="muted">{props.children}</small>
    </a>
  );
}
