import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { SkillView } from '../../types.js';
import { setParam } from '../url-state.js';

/** By name, and by `status/name`, since a draft or an archived skill may share a name. */
export const Skills = createContext(new Map<string, SkillView>());

/** Opens a skill's details. A name that is not in the library is plain text. */
export function SkillLink({ to }: { to: string | SkillView }): VNode {
  const byName = useContext(Skills);
  const skill = typeof to === 'string' ? byName.get(to) : to;
  if (!skill) return <span>{String(to)}</span>;
  const key = byName.get(skill.name) === skill ? skill.name : `${skill.status}/${skill.name}`;
  return (
    <button type="button" class="link" aria-haspopup="dialog" onClick={() => setParam('skill', key, true)}>
      {skill.name}
    </button>
  );
}
