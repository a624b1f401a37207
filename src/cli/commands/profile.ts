import type { Command } from 'commander';

export function addProfileCommands(_program: Command): void {}
