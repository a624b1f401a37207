import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted } from '../../../common/text/cut.js';
import { describeHints } from '../../../evaluate/outcomes/wording.js';
import type { Dashboard, SkillView } from '../../types.js';
import { dollars, longDate, passed } from '../format.js';
import { Badge, Fold, type Tone } from '../parts/layout.js';
import { Command, DiffView, Prose, Sightings, timesSeen } from '../parts/text.js';
import { setParam } from '../url-state.js';
import { FailureList } from './failures.js';
import { LessonList } from './lessons.js';

type Flag = SkillView['flags'][number];

const STATUS_TONES: Record<SkillView['status'], Tone> = {
  active: 'good',
  stale: 'warn',
  draft: 'info',
  archived: 'plain',
};
const FLAGS: Record<Flag['kind'], string> = {
  broken: 'broken step',
  'not-loaded': 'not loaded',
  misloaded: 'loaded in vain',
};

export function SkillDialog({ skill, data }: { skill: SkillView; data: Dashboard }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = dialog.current;
    element?.showModal();
    // Back takes the dialog away without closing it.
    return () => {
      element?.remove();
      opener?.focus();
    };
  }, []);
  const onClose = (): void => (history.state?.isStep ? history.back() : setParam('skill', null));
  const lessons = skill.status !== 'archived' ? data.lessons.filter((one) => one.skill === skill.name) : [];
  const failures = data.failures.list.filter((failure) => failure.skill === skill.name);
  return (
    <dialog ref={dialog} aria-labelledby="skill-name" closedby="any" onClose={onClose}>
      <div class="heading">
        <div>
          <h2 id="skill-name">{skill.name}</h2>
          <StatusBadges skill={skill} /> <span class="muted">for {skill.project ?? 'every project'}</span>
        </div>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <p>{skill.description}</p>
      {[...skill.waits, ...skill.flags.map(({ summary }) => summary)].map((text) => (
        <p key={text} class="notice">
          <Prose text={text} />
        </p>
      ))}
      <Fold summary="Read the skill">{() => <pre>{skill.body}</pre>}</Fold>
      {lessons.length > 0 && <h3>Lessons</h3>}
      <LessonList lessons={lessons} />
      <h3>Outcomes</h3>
      <Outcomes skill={skill} />
      <h3>Evidence</h3>
      <EvidenceList skill={skill} />
      <h3>Revisions</h3>
      <Revisions skill={skill} />
      {failures.length > 0 && <h3>Failures</h3>}
      <FailureList failures={failures} />
    </dialog>
  );
}

export function StatusBadges({ skill: { status, notes, flags } }: { skill: SkillView }): VNode {
  return (
    <span class="badges">
      <Badge tone={STATUS_TONES[status]}>{status}</Badge>
      {notes.map((note) => (
        <Badge key={note} tone={note === 'risky' || note === 'unreadable' ? 'bad' : 'plain'}>
          {note}
        </Badge>
      ))}
      {flags.slice(0, 1).map((flag) => (
        <FlagBadge key={flag.kind} flag={flag} />
      ))}
    </span>
  );
}

export function FlagBadge({ flag: { kind } }: { flag: Flag }): VNode {
  return <Badge tone={kind === 'broken' ? 'bad' : 'warn'}>{FLAGS[kind]}</Badge>;
}

function Outcomes({ skill: { outcome, uses, lastUsed, bench } }: { skill: SkillView }): VNode {
  const { situations, handedOver, hints, cost } = outcome ?? {};
  const facts: [string, ComponentChildren][] = [
    ['Uses', `${uses}${lastUsed ? `, last on ${longDate(lastUsed)}` : ''}`],
    [
      'Loaded when needed',
      situations?.cameUp && `in ${situations.loaded} of ${counted(situations.cameUp, 'conversation')}`,
    ],
    [
      'Given at the start',
      handedOver?.conversations &&
        `of ${counted(handedOver.conversations, 'conversation')}, and followed in ${handedOver.followed}`,
    ],
    ['Hints', hints?.given && describeHints(hints)],
    ['Benchmark', bench && `${passed(bench)} cases pass`],
    [
      'Cost',
      cost && `${dollars(cost.costUsd)} to write; ${cost.listedCharacters} characters in each conversation's listing`,
    ],
  ];
  return (
    <dl>
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>])}
    </dl>
  );
}

function EvidenceList({ skill: { name, evidence } }: { skill: SkillView }): VNode {
  if (evidence.length === 0) return <p class="muted">None of these logs is cited for it.</p>;
  return (
    <>
      <ul class="rows">
        {evidence.map((each) => (
          <li key={each.id}>
            <Badge>{each.kind}</Badge> <Prose text={each.title} /> <small class="muted">{timesSeen(each)}</small>
            <Sightings evidence={each} />
          </li>
        ))}
      </ul>
      <small class="muted">
        <Command verb="why" name={name} /> shows where each command ran, and what the gates said.
      </small>
    </>
  );
}

function Revisions({ skill: { history } }: { skill: SkillView }): VNode {
  if (history.length === 0) return <p class="muted">It has never been changed here.</p>;
  return (
    <ul class="rows">
      {history.map(({ at, summary, undone, diff }, index) => (
        <li key={index}>
          <span class="muted">{longDate(at)}</span> {summary} {undone && <Badge>undone</Badge>}
          {diff && <DiffView diff={diff} />}
        </li>
      ))}
    </ul>
  );
}
