import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { compareText, sum } from '../../../common/collections.js';
import { counted } from '../../../common/text/cut.js';
import type { Dashboard, SkillView } from '../../types.js';
import { longDate } from '../format.js';
import { Empty, Section, useFirst } from '../parts/layout.js';
import { SkillLink } from '../parts/skill-link.js';
import { TrendBadge } from './repeats.js';
import { Standing } from './skill.js';

const STATUSES = ['active', 'stale', 'draft', 'archived'];

type Order = (a: SkillView, b: SkillView) => number;

const ORDERS = {
  Skill: (a, b) => compareText(a.name, b.name),
  Status: (a, b) => placeOf(a) - placeOf(b) || b.uses - a.uses || (b.lastUsed ?? 0) - (a.lastUsed ?? 0),
  Uses: (a, b) => b.uses - a.uses,
  'Last used': (a, b) => (b.lastUsed ?? 0) - (a.lastUsed ?? 0),
} satisfies Record<string, Order>;

type Column = keyof typeof ORDERS;

export function Library({ data: { skills } }: { data: Dashboard }): VNode {
  const [search, setSearch] = useState('');
  const [status, setStatus] = useState('');
  const [{ by, sign }, sort] = useState({ by: 'Status' as Column, sign: 1 });
  const words = search.toLowerCase().split(/\s+/);
  const matching = skills
    .filter((skill) => {
      const text = `${skill.name} ${skill.project ?? ''} ${skill.description}`.toLowerCase();
      return (!status || skill.status === status) && words.every((word) => text.includes(word));
    })
    .sort((a, b) => sign * ORDERS[by](a, b));
  const [rows, more] = useFirst(matching, 15);

  const heading = (column: Column, className?: string): VNode => {
    const isAscending = sign > 0 === (column === 'Skill' || column === 'Status');
    const direction = isAscending ? 'ascending' : 'descending';
    return (
      <th scope="col" class={className} aria-sort={column === by ? direction : undefined}>
        <button type="button" onClick={() => sort({ by: column, sign: column === by ? -sign : 1 })}>
          {column}
        </button>
      </th>
    );
  };
  if (skills.every(({ builtIn }) => builtIn)) {
    return (
      <Section id="library" title="Library">
        <Empty>
          No skill has been written yet. <code>harvest --now</code> writes one for each job that is ready, and{' '}
          <code>harvest init</code> has that done every night.
        </Empty>
      </Section>
    );
  }
  const controls = (
    <>
      <input
        type="search"
        aria-label="Search skills"
        placeholder="Search"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <select aria-label="Status" onChange={(event) => setStatus(event.currentTarget.value)}>
        <option value="">Any status</option>
        {STATUSES.map((name) => (
          <option key={name} value={name}>
            {name} ({skills.filter((skill) => skill.status === name).length})
          </option>
        ))}
      </select>
    </>
  );
  const about = (
    <>
      <span role="status">{counted(matching.length, 'skill')}.</span> Open one for its evidence, revisions and outcomes.
    </>
  );
  return (
    <Section id="library" title="Library" about={about} controls={controls}>
      <table class="library">
        <thead>
          <tr>
            {heading('Skill')}
            {heading('Status')}
            <th scope="col" class="wide">
              Its repeats
            </th>
            {heading('Uses')}
            {heading('Last used', 'wide')}
          </tr>
        </thead>
        <tbody>
          {rows.map((skill) => (
            <Row key={`${skill.status} ${skill.name}`} skill={skill} />
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <Empty>No skill matches. Try fewer words, or any status.</Empty>}
      {more}
    </Section>
  );
}

function placeOf({ status, builtIn }: SkillView): number {
  return builtIn ? STATUSES.length : STATUSES.indexOf(status);
}

function Row({ skill }: { skill: SkillView }): VNode {
  const { project, description, uses, weeklyUses, lastUsed, outcome } = skill;
  const peak = Math.max(2, ...weeklyUses);
  return (
    <tr>
      <td>
        <SkillLink to={skill} /> <small class="muted">{project}</small>
        <small class="muted clipped">{description}</small>
      </td>
      <td>
        <Standing skill={skill} />
      </td>
      <td class="wide">
        {outcome?.repeats ? <TrendBadge trend={outcome.repeats.trend} /> : <span class="muted">–</span>}
      </td>
      <td class="uses">
        <span>{uses}</span>
        <span
          class="spark wide"
          role="img"
          aria-label={`${sum(weeklyUses)} in the last ${weeklyUses.length} weeks`}
          title={`By week: ${weeklyUses.join(' ')}`}
        >
          {weeklyUses.map((count, week) => (
            <span key={week} class={count > 0 ? 'used' : undefined} style={{ height: `${(100 * count) / peak}%` }} />
          ))}
        </span>
      </td>
      <td class="wide muted">{lastUsed ? longDate(lastUsed) : 'never'}</td>
    </tr>
  );
}
