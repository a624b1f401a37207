import type { Command } from 'commander';

export function addHarvestCommands(_program: Command): void {}
