import type { Command } from 'commander';
import { addAllowCommands } from './allow.ts';
import { addDropInCommands } from './as.ts';
import { addAskCommand } from './ask.ts';
import { addClientCommands } from './clients.ts';
import { addDaemonCommands } from './daemon.ts';
import { addDoctorCommand } from './doctor.ts';
import { addHostCommands } from './hosts.ts';
import { addModelCommands } from './models.ts';
import { addRuntimeCommands } from './runtime.ts';
import { addSettingsCommands } from './settings.ts';

/** Every command but `mcp`. Each imports what is heavy only when it runs. */
export function addCommands(program: Command): void {
  addAskCommand(program);
  addClientCommands(program);
  addDaemonCommands(program);
  addHostCommands(program);
  addModelCommands(program);
  addRuntimeCommands(program);
  addDoctorCommand(program);
  addAllowCommands(program);
  addSettingsCommands(program);
  addDropInCommands(program);
}
