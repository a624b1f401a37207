import { z } from 'zod';

export const curatorSettings = z
  .strictObject({
    staleDays: z.int().min(1).default(30).describe('Days without a use before a skill is marked stale.'),
    archiveDays: z
      .int()
      .min(1)
      .default(90)
      .describe('Days without a use before a skill that has been stale for 14 days is archived.'),
    staleWorkedDays: z
      .int()
      .min(0)
      .default(5)
      .describe('On how many of its idle days you must have worked before a skill is stale.'),
    archiveWorkedDays: z
      .int()
      .min(0)
      .default(15)
      .describe('On how many of them you must have worked before it is archived.'),
    listingCharacters: z
      .int()
      .min(1)
      .optional()
      .describe("Lowers the budget for listing skills that Claude Code's settings imply."),
    listingShare: z.number().gt(0).max(1).default(0.25).describe('The part of that budget which the library may take.'),
  })
  .refine(({ staleDays, archiveDays }) => archiveDays >= staleDays, {
    path: ['archiveDays'],
    message: 'must be at least curator.staleDays',
  });
