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
import { addShareCommands } from './share.ts';
import { addServerCommands } from './servers.ts';
import { addStreamCommand } from './stream.ts';
import { addTeamCommands } from './team.ts';
import { addServiceCommands } from './service.ts';
import { addPoolCommands } from './pool.ts';

/** Every command but `mcp`. Each imports what is heavy only when it runs. */
export function addCommands(program: Command): void {
  addAskCommand(program);
  addClientCommands(program);
  addDaemonCommands(program);
  addHostCommands(program);
  addPoolCommands(program);
  addModelCommands(program);
  addRuntimeCommands(program);
  addDoctorCommand(program);
  addAllowCommands(program);
  addSettingsCommands(program);
  addShareCommands(program);
  addServerCommands(program);
  addStreamCommand(program);
  addTeamCommands(program);
  addServiceCommands(program);
  addDropInCommands(program);
}
