import type { Command } from 'commander';

export function addAgentFarm(dropIns: Command): void {
  void dropIns;
}
