import type { VNode } from 'preact';
import type { Dashboard } from '../../types.js';
import { useParam } from '../url-state.js';

/** The chosen project, if the page has it. What holds everywhere belongs to each. */
export function useProject({ repeats }: Dashboard): {
  project?: string;
  isChosen(item: { project: string | null }): boolean;
} {
  const [wanted] = useParam('project');
  const project = repeats.projects.find((one) => one.project === wanted)?.project;
  return { project, isChosen: (item) => project === undefined || (item.project ?? project) === project };
}

export function ProjectChoice({ data }: { data: Dashboard }): VNode | null {
  const [wanted, choose] = useParam('project');
  const names = [null, ...data.repeats.projects.map(({ project }) => project)];
  if (names.length <= 2) return null;
  return (
    <select aria-label="Project" onChange={({ currentTarget }) => choose(names[currentTarget.selectedIndex] ?? null)}>
      {names.map((name) => (
        <option key={name} selected={name === wanted}>
          {name === null ? 'All projects' : name || 'No project'}
        </option>
      ))}
    </select>
  );
}
