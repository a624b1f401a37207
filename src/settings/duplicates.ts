import { z } from 'zod';

export const duplicatesSettings = z.strictObject({});
