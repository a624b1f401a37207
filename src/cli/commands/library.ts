import type { Command } from 'commander';

export function addLibraryCommands(_program: Command): void {}
