import { z } from 'zod';

export const hooksSettings = z.strictObject({});
