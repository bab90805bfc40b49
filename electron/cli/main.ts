#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { addAllowCommands } from './commands/allow.ts';
import { addAskCommand } from './commands/ask.ts';
import { addDaemonCommands } from './commands/daemon.ts';
import { addHostCommands } from './commands/hosts.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addModelCommands } from './commands/models.ts';
import { addRuntimeCommands } from './commands/runtime.ts';
import { addClientCommands } from './commands/clients.ts';
import { addDropInCommands } from './commands/as.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addSettingsCommands } from './commands/settings.ts';

// Every client starts the bridge through this file, so commands import what is heavy only when they run.
const program = new Command('homeswarm')
  .description('Hand bulk work from Claude, Cursor and other MCP clients to models on your own machines.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'homeswarm:')) });
addAskCommand(program);
addMcpCommand(program);
addDaemonCommands(program);
addHostCommands(program);
addModelCommands(program);
addRuntimeCommands(program);
addClientCommands(program);
addDropInCommands(program);
addDoctorCommand(program);
addAllowCommands(program);
addSettingsCommands(program);

// A reader such as `head` may leave before we have finished.
process.stdout.on('error', () => process.exit());

program.parseAsync().catch((error: unknown) => {
  console.error(`homeswarm: ${messageOf(error)}`);
  process.exitCode ||= 1;
});
