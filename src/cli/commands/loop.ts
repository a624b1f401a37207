import type { Command } from 'commander';

export function addLoopCommands(_program: Command): void {}
