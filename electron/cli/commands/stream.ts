import type { Command } from 'commander';

export function addStreamCommand(program: Command): void {
  void program;
}
