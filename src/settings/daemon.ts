import { z } from 'zod';

export const daemonSettings = z.strictObject({});
