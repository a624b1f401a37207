import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sum, unique } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import type { Dashboard } from '../types.js';
import { longDate } from './format.js';
import { ProjectChoice } from './parts/project.js';
import { Skills } from './parts/skill-link.js';
import { Options } from './parts/text.js';
import { Bench } from './sections/bench.js';
import { Candidates } from './sections/candidates.js';
import { Cost } from './sections/cost.js';
import { Created } from './sections/created.js';
import { Failures } from './sections/failures.js';
import { Glance } from './sections/glance.js';
import { Lessons } from './sections/lessons.js';
import { Library } from './sections/library.js';
import { Proposals } from './sections/proposals.js';
import { Repeats } from './sections/repeats.js';
import { SkillDialog } from './sections/skill.js';
import { Theme, useTheme } from './theme.js';
import { useParam } from './url-state.js';

const SECTIONS = ['Repeats', 'Lessons', 'Library', 'Proposals', 'Candidates', 'Benchmark', 'Failures', 'Cost'];

export function App({ data }: { data: Dashboard }): VNode {
  const [theme, switchTheme] = useTheme();
  const { days } = data.repeats;
  const conversations = counted(sum(days.map((day) => day.conversations)), 'conversation');
  const projects = counted(unique(days.map(({ project }) => project)).length, 'project');
  return (
    <Theme.Provider value={theme}>
      <header class="top">
        <h1>skill-harvester</h1>
        <nav aria-label="Sections">
          {SECTIONS.map((name) => (
            <a key={name} href={`#${name.toLowerCase()}`}>
              {name}
            </a>
          ))}
        </nav>
        <div class="controls">
          <ProjectChoice data={data} />
          <button type="button" onClick={switchTheme}>
            {theme === 'dark' ? 'Light' : 'Dark'} theme
          </button>
        </div>
      </header>
      <Options.Provider value={data.options}>
        <Sections data={data} />
      </Options.Provider>
      <footer>
        As of {longDate(data.now)}, from {conversations} in {projects}. This page only shows; the commands on it act.
      </footer>
    </Theme.Provider>
  );
}

function Sections({ data }: { data: Dashboard }): VNode {
  const [name] = useParam('skill');
  // Made once, so that opening a skill draws nothing else again. A published skill wins a name that is shared.
  const [skills] = useState(
    () =>
      new Map(
        data.skills
          .toReversed()
          .flatMap((skill) => [[skill.name, skill] as const, [`${skill.status}/${skill.name}`, skill] as const]),
      ),
  );
  const opened = skills.get(name ?? '');
  const [main] = useState(() => (
    <main>
      <Repeats data={data} />
      <Glance data={data} />
      <Lessons data={data} />
      <Library data={data} />
      <Proposals proposals={data.proposals} />
      <Candidates data={data} />
      <Created data={data} />
      <Bench bench={data.bench} />
      <Failures failures={data.failures} />
      <Cost data={data} />
    </main>
  ));
  return (
    <Skills.Provider value={skills}>
      {main}
      {opened && <SkillDialog key={name} skill={opened} data={data} />}
    </Skills.Provider>
  );
}
