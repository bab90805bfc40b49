import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import * as z from 'zod';
import { defineProgram } from '../../electron/cli/program.ts';
import type { Schema } from './narrowings.ts';

/** `npm run record:…` sets it, to write what the tests otherwise compare with. */
export const isRecording = process.env.MODE === 'record';

/** One entry a line, so that a diff shows which have changed. */
export function writeRecord(path: string, record: object) {
  const lines = Object.entries(record).map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
  writeFileSync(path, `{\n${lines.sort().join(',\n')}\n}\n`);
}

/** With every constraint, also those that `tools/list` leaves out to save tokens. */
export const schemaOf = (input: z.ZodType) =>
  z.toJSONSchema(input, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  }) as Schema;

export const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

/** Each command of the command line, and after it those under it. */
export async function cliCommands(under = (command: Command): readonly Command[] => command.commands) {
  const from = (command: Command): Command[] => [command, ...under(command).flatMap(from)];
  return from(await defineProgram());
}
