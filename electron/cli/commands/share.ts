import type { Command } from 'commander';

export function addShareCommands(program: Command): void {
  void program;
}
