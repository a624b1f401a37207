import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { SkillView } from '../../types.js';

export const Skills = createContext({ byName: new Map<string, SkillView>(), open: (_skill: SkillView): void => {} });

/** Opens a skill's details. A name that is not in the library is plain text. */
export function SkillLink({ to }: { to: string | SkillView }): VNode {
  const { byName, open } = useContext(Skills);
  const skill = typeof to === 'string' ? byName.get(to) : to;
  if (!skill) return <span>{String(to)}</span>;
  return (
    <button type="button" class="link" aria-haspopup="dialog" onClick={() => open(skill)}>
      {skill.name}
    </button>
  );
}
