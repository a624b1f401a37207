import { messageOf } from '../common/errors.js';
import { createContext } from '../store/context.js';
import { settingsSchema } from '../store/settings/schema.js';
import type { ChildMessage, TaskRequest, TaskResult } from './child.js';
import { TASKS } from './tasks.js';

// The daemon's child. The channel closes when the daemon dies, even by kill -9, and nothing may outlive it.
process.once('disconnect', () => process.exit());
if (!process.connected) process.exit();

process.once('message', async (request: TaskRequest) => {
  const result = await perform(request).catch((error: unknown) => ({ error: messageOf(error) }));
  send({ result }, () => process.exit());
});

async function perform({ task, settings, logs, library }: TaskRequest): Promise<TaskResult> {
  const context = await createContext({
    env: process.env,
    // After an upgrade this code may know settings that the daemon does not.
    settings: settingsSchema.parse(settings),
    logs,
    library,
    reporter: { say: (say) => send({ say }), progress: () => {} },
  });
  try {
    return await TASKS[task](context);
  } finally {
    // Reading comes often, and changes no lesson.
    if (task !== 'read') await (await import('../runs/refresh-hooks.js')).refreshHooks(context);
    context.close();
  }
}

function send(message: ChildMessage, then: () => void = () => {}): void {
  process.send?.(message, then);
}
