import type { Command } from 'commander';
import { fromJsonText } from '../../contract/json.ts';
import type { Settings } from '../../contract/settings.ts';
import { JSON_OPTION, type JsonOption } from '../options.ts';
import { report, table } from '../output.ts';
import { run } from '../run.ts';

export function addSettingsCommands(program: Command): void {
  const settings = program.command('settings').description('stored settings');
  const describe = (values: Settings): string =>
    table(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]));
  settings
    .command('list', { isDefault: true })
    .description('show the settings')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => report(options, await run('settings.get', {}), describe));
  settings
    .command('set')
    .description('change one; the value "null" brings its default back')
    .argument('<name>')
    .argument('<value>')
    .option(...JSON_OPTION)
    .action(async (name: string, value: string, options: JsonOption) => {
      report(options, await run('settings.set', { changes: { [name]: fromJsonText(value) } }), describe);
    });
}
