import { z } from 'zod';
import { withoutPrivateText } from '../../common/redact/private-text.js';
import { promptFile } from '../../common/text/prompt-file.js';
import type { ModelRequest } from '../../model/types.js';
import { conversationText, NO_SKILL, type Turn } from '../cases/case.js';
import type { Listing } from './listing.js';

export function routeRequest(listing: Listing, turns: Turn[]): ModelRequest<{ primary: string; secondary: string }> {
  const name = z.enum([NO_SKILL, ...listing.names]);
  return {
    purpose: 'route',
    system: promptFile('route'),
    prompt: `${withoutPrivateText(listing.text)}\n\n${conversationText(turns)}`,
    schema: z.object({ primary: name, secondary: name }),
  };
}
