import { z } from 'zod';

export const curatorSettings = z
  .strictObject({
    staleDays: z.int().min(1).default(30),
    archiveDays: z.int().min(1).default(90),
    /** Days within the idle span on which the person must have worked. */
    staleWorkedDays: z.int().min(0).default(5),
    archiveWorkedDays: z.int().min(0).default(15),
    /** Lowers the budget for listing skills that Claude Code's settings imply, as for a model given with `--model`. */
    listingCharacters: z.int().min(1).optional(),
    listingShare: z.number().gt(0).max(1).default(0.25),
  })
  .refine(({ staleDays, archiveDays }) => archiveDays >= staleDays, {
    path: ['archiveDays'],
    message: 'must be at least curator.staleDays',
  });
