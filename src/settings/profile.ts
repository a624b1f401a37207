import { z } from 'zod';

export const profileSettings = z.strictObject({});
