import type { Command } from 'commander';

export function addProveCommands(_program: Command): void {}
