import type { Command } from 'commander';

export function addPoolCommands(program: Command): void {
  void program;
}
