import { z } from 'zod';
import { curatorSettings } from './curator.js';
import { daemonSettings } from './daemon.js';
import { duplicatesSettings } from './duplicates.js';
import { hooksSettings } from './hooks.js';
import { librarySettings } from './library.js';
import { limitsSettings, modelSettings } from './model.js';
import { profileSettings } from './profile.js';
import { proveSettings } from './prove.js';
import { logsSettings, miningSettings, projectsSettings } from './reading.js';

export const settingsSchema = z.strictObject({
  writer: z
    .enum(['claude', 'offline'])
    .default('claude')
    .describe('Who writes; `offline` calls no model, and is also used when no `claude` is found.'),
  publish: z.enum(['auto', 'ask']).default('auto').describe('With `ask`, every draft and revision waits for your yes.'),
  logs: logsSettings.prefault({}),
  projects: projectsSettings.prefault({}),
  mining: miningSettings.prefault({}),
  model: modelSettings.prefault({}),
  limits: limitsSettings.prefault({}),
  library: librarySettings.prefault({}),
  curator: curatorSettings.prefault({}),
  duplicates: duplicatesSettings.prefault({}),
  daemon: daemonSettings.prefault({}),
  hooks: hooksSettings.prefault({}),
  prove: proveSettings.prefault({}),
  profile: profileSettings.prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
