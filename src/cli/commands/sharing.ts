import type { Command } from 'commander';

export function addSharingCommands(_program: Command): void {}
