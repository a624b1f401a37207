import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { compareText, sum } from '../../../common/collections.js';
import { counted } from '../../../common/text/cut.js';
import { hasWords } from '../../../common/text/plain-words.js';
import type { Dashboard, SkillView } from '../../types.js';
import { longDate } from '../format.js';
import { Empty, Search, Section, useFirst } from '../parts/layout.js';
import { useProject } from '../parts/project.js';
import { SkillLink } from '../parts/skill-link.js';
import { Command } from '../parts/text.js';
import { useParam } from '../url-state.js';
import { StatusBadges } from './skill.js';

const STATUSES = ['active', 'stale', 'draft', 'archived'];

type Order = (a: SkillView, b: SkillView) => number;

const ORDERS = {
  Skill: (a, b) => compareText(a.name, b.name),
  Status: (a, b) => placeOf(a) - placeOf(b) || b.uses - a.uses || (b.lastUsed ?? 0) - (a.lastUsed ?? 0),
  Uses: (a, b) => b.uses - a.uses,
  'Last used': (a, b) => (b.lastUsed ?? 0) - (a.lastUsed ?? 0),
} satisfies Record<string, Order>;

type Column = keyof typeof ORDERS;

export function Library({ data }: { data: Dashboard }): VNode {
  const { skills } = data;
  const { isChosen } = useProject(data);
  const [search] = useParam('search');
  const [status, setStatus] = useParam('status');
  const [{ by, sign }, sort] = useState({ by: 'Status' as Column, sign: 1 });
  const matching = skills
    .filter((skill) => {
      const { name, project, description, body } = skill;
      const text = [name, project, description, body].join(' ');
      return isChosen(skill) && (!status || skill.status === status) && hasWords(text, [search ?? '']);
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
          No skill has been written yet. <Command verb="--now" /> writes one for each job that is ready, and{' '}
          <Command verb="init" /> has that done every night.
        </Empty>
      </Section>
    );
  }
  const controls = (
    <>
      <Search label="Search skills" param="search" />
      <select
        aria-label="Status"
        value={status ?? ''}
        onChange={(event) => setStatus(event.currentTarget.value || null)}
      >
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
      {rows.length === 0 && <Empty>No skill matches. Try fewer words, any status or all projects.</Empty>}
      {more}
    </Section>
  );
}

function placeOf({ status, builtIn }: SkillView): number {
  return builtIn ? STATUSES.length : STATUSES.indexOf(status);
}

function Row({ skill }: { skill: SkillView }): VNode {
  const { project, description, uses, weeklyUses, lastUsed } = skill;
  const peak = Math.max(2, ...weeklyUses);
  return (
    <tr>
      <td>
        <SkillLink to={skill} /> <small class="muted">{project}</small>
        <small class="muted clipped">{description}</small>
      </td>
      <td>
        <StatusBadges skill={skill} />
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
