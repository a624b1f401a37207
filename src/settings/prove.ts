import { z } from 'zod';

export const proveSettings = z.strictObject({});
