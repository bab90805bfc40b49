import type { Command } from 'commander';

export function addRuntimeCommands(program: Command): void {
  void program;
}
