import type { Command } from 'commander';
import type { CliCommand } from '../command.ts';
import { addAllowCommands } from './allow.ts';
import { addDropInCommands } from './as.ts';
import { addAskCommand } from './ask.ts';
import { addCalibrateCommand } from './calibrate.ts';
import { addClientCommands } from './clients.ts';
import { addDaemonCommands } from './daemon.ts';
import { addDoctorCommand } from './doctor.ts';
import { addDownloadCommands } from './downloads.ts';
import { addHostCommands } from './hosts.ts';
import { addModelCommands } from './models.ts';
import { addPoolCommands } from './pool.ts';
import { addRuntimeCommands } from './runtime.ts';
import { addServerCommands } from './servers.ts';
import { addServiceCommands } from './service.ts';
import { addSettingsCommands } from './settings.ts';
import { addShareCommands } from './share.ts';
import { addStreamCommand } from './stream.ts';
import { addTeamCommands } from './team.ts';

/** Every command but `mcp`. Each imports what is heavy only when it runs. */
export function addCommands(program: CliCommand): void {
  addAskCommand(program);
  addClientCommands(program);
  addDaemonCommands(program);
  addHostCommands(program);
  addPoolCommands(program);
  addCalibrateCommand(program);
  addModelCommands(program);
  addRuntimeCommands(program);
  addDownloadCommands(program);
  addDoctorCommand(program);
  addAllowCommands(program);
  addSettingsCommands(program);
  addShareCommands(program);
  addServerCommands(program);
  addStreamCommand(program);
  addTeamCommands(program);
  addServiceCommands(program);
  addDropInCommands(program);
  for (const group of program.commands) group.hook('preSubcommand', refuseUnknownCommand);
}

/** Commander hands a mistyped command to the group's default one, which would complain of too many arguments. */
function refuseUnknownCommand(group: Command, chosen: Command): void {
  const [word = '-'] = group.args;
  if (word.startsWith('-') || chosen.registeredArguments.length > 0) return;
  if ([chosen.name(), ...chosen.aliases()].includes(word)) return;
  const names = group.commands.map((command) => command.name()).join(', ');
  group.error(`error: \`${group.name()}\` has no command "${word}". Choose from: ${names}.`);
}
