import type { VNode } from 'preact';
import { counted } from '../../../common/text/cut.js';
import { hasWords } from '../../../common/text/plain-words.js';
import { describeRecord, NOT_CAUSE } from '../../../evaluate/outcomes/wording.js';
import type { Dashboard, LessonView } from '../../types.js';
import { Badge, Empty, Search, Section, useFirst } from '../parts/layout.js';
import { useProject } from '../parts/project.js';
import { SkillLink } from '../parts/skill-link.js';
import { Command, Prose } from '../parts/text.js';
import { useParam } from '../url-state.js';

export function Lessons({ data }: { data: Dashboard }): VNode {
  const [search] = useParam('lesson');
  const { isChosen } = useProject(data);
  const matching = data.lessons
    .filter(
      (one) =>
        isChosen(one) &&
        hasWords([one.id, one.skill, one.text, ...momentOf(one)[1], ...one.errors].join(' '), [search ?? '']),
    )
    .sort((a, b) => b.record.stopped - a.record.stopped || b.record.failedSince - a.record.failedSince);
  const [shown, more] = useFirst(matching, 8);
  if (data.lessons.length === 0) {
    return (
      <Section id="lessons" title="Lessons">
        <Empty>
          The agent is told nothing yet. A mistake becomes a lesson after three conversations, and{' '}
          <Command verb="remember TEXT" /> teaches one at once.
        </Empty>
      </Section>
    );
  }
  const about = (
    <>
      <span role="status">{counted(matching.length, 'lesson')}</span>: what the agent is told, and when. {NOT_CAUSE}
    </>
  );
  const controls = <Search label="Search lessons" param="lesson" />;
  return (
    <Section id="lessons" title="Lessons" about={about} controls={controls}>
      <LessonList lessons={shown} withSkill />
      {shown.length === 0 && <Empty>No lesson matches. Try fewer words, or all projects.</Empty>}
      {more}
    </Section>
  );
}

export function LessonList({ lessons, withSkill }: { lessons: LessonView[]; withSkill?: boolean }): VNode {
  return (
    <ul class="rows">
      {lessons.map((lesson) => {
        const { id, skill, text, stops, author, held, onError, record } = lesson;
        const [moment, texts] = momentOf(lesson);
        const backtest = lesson.trigger.kind === 'start' ? undefined : record.backtest;
        return (
          <li key={id}>
            <p>
              <Prose text={text} />
            </p>
            <p class="badges">
              <Badge tone={held ? 'plain' : stops ? 'bad' : 'info'}>
                {held ? (onError ? 'only on its error' : 'not told') : moment}
              </Badge>
              {!held && texts.map((each) => <code key={each}>{each}</code>)}
              {author === 'person' && <Badge>yours</Badge>}
            </p>
            <small class="muted block">
              {held && (
                <span class="block">
                  <Prose text={held} />
                </span>
              )}
              {withSkill && <SkillLink to={skill} />} <span class="id">{id}</span> · {describeRecord(record)}
              {backtest &&
                ` · in the history its trigger fires in ${backtest.firedIn} of ${counted(backtest.conversations, 'conversation')}`}
              {backtest?.calls ? `, where ${backtest.failed} of ${counted(backtest.calls, 'call')} failed` : ''}
            </small>
          </li>
        );
      })}
    </ul>
  );
}

function momentOf({ trigger, errors, stops }: LessonView): [string, string[]] {
  switch (trigger.kind) {
    case 'command':
      return [stops ? 'stops the command' : 'at the command', trigger.patterns];
    case 'output':
      return ['on the error', errors];
    case 'edit':
      return [stops ? 'checks a commit of' : 'at an edit of', trigger.globs];
    case 'prompt':
      return ['when asked', trigger.phrases];
    case 'start':
      return ['at the start', []];
  }
}
