import { Help, type Argument, type Option } from 'commander';
import { USAGE } from '../../../electron/compat/local-swarm/flags.ts';
import { cliCommands, fullName } from '../definitions.ts';
import { code, fence, GENERATED, prose, sentence, table } from './markdown.ts';

export async function cliReference() {
  const help = new Help();
  const isNotHelp = (entry: { name(): string }) => entry.name() !== 'help';
  const [program, ...commands] = await cliCommands((command) => help.visibleCommands(command).filter(isNotHelp));
  const top = commands.filter(({ parent }) => parent === program);
  const row = (term: string, description: string) => [code(term), sentence(description)];
  const optionRow = (option: Option) => row(option.flags, help.optionDescription(option));
  const argumentRow = (argument: Argument) => row(argument.name(), help.argumentDescription(argument));
  return [
    '# Command reference',
    GENERATED,
    'A command that needs the daemon starts it. One that fails exits non-zero, with the cause on stderr. Each takes `--help`.',
    top.map((command) => `[${code(command.name())}](#homeswarm-${command.name()})`).join(', '),
    ...commands.flatMap((command) => {
      const usage = command.usage().replace('[options]', '').trim();
      const options = help.visibleOptions(command).filter(isNotHelp);
      const rows = [
        ...help
          .visibleArguments(command)
          .map(argumentRow)
          .filter(([, meaning]) => meaning),
        ...options.map(optionRow),
      ];
      return [
        `${top.includes(command) ? '##' : '###'} ${fullName(command)}`,
        `${usage && usage !== '[command]' ? `${code(`${fullName(command)} ${usage}`)}: ${prose(command.description())}` : sentence(command.description())}.`,
        command.name() === 'local-swarm-mcp' ? fence(USAGE) : table(['Option', 'Meaning'], rows),
      ];
    }),
  ];
}
