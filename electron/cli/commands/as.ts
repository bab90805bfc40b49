import type { Command } from 'commander';

export function addDropInCommands(program: Command): void {
  void program;
}
