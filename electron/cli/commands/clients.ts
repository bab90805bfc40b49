import type { Command } from 'commander';

export function addClientCommands(program: Command): void {
  void program;
}
