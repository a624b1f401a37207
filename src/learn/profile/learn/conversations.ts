import { digest } from '../../../common/text/hash.js';
import { isoDate } from '../../../common/time.js';
import { conversationsInScope } from '../../../logs/scope.js';
import type { Context } from '../../../store/context.js';
import { eventsOfKind } from '../../../store/conversations.js';
import { getFact, setFact } from '../../../store/facts.js';
import type { Observation } from '../../../store/profile.js';

const LAST_READ = 'profile-last-read';

/** What the person has stated, oldest first. Nothing when no conversation has changed since `markRead` was called. */
export async function statedPreferences(context: Context): Promise<{ observations: Observation[]; markRead(): void }> {
  const { db, asOf, settings } = context;
  // Entries go to the model, so they come only from logs that may.
  const conversations = settings.profile.fromConversations ? conversationsInScope(context, { forModel: true }) : [];
  const state = digest(JSON.stringify([asOf, conversations.map(({ id, revision }) => [id, revision])]));
  if (getFact(db, LAST_READ) === state) return { observations: [], markRead: () => {} };

  const { statementsIn } = await import('./statements.js');
  const inScope = new Set(conversations.map(({ id }) => id));
  const observations = eventsOfKind(db, 'prompt', { until: asOf })
    .filter(({ conversation }) => inScope.has(conversation))
    .flatMap(({ id, at, conversation, project, text: prompt }) =>
      statementsIn(prompt).map(
        ({ section, text, quote, isOrder }): Observation => ({
          key: digest(`${id} ${section} ${text}`),
          section,
          text,
          project: (isOrder && project) || undefined,
          source: 'conversation',
          confirmed: isoDate(at),
          evidence: [{ at: isoDate(at), conversation, quote }],
        }),
      ),
    );
  return { observations, markRead: () => setFact(db, LAST_READ, state) };
}
