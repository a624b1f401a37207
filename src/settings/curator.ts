import { z } from 'zod';

export const curatorSettings = z.strictObject({});
