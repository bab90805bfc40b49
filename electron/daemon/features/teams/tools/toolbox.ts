import * as z from 'zod';
import { HomeswarmError } from '../../../../contract/errors.ts';
import type { FileChange } from '../../../../contract/task.ts';
import type { ServerSpec } from '../../../../contract/tool-server.ts';
import { realPath } from '../../../../platform/paths.ts';
import { assembleTools, type GrantGate } from '../../../agent/tools/assemble.ts';
import { agentTool, type AgentTool } from '../../../agent/tools/tool.ts';
import type { Grants } from '../../../workspace/grants/grants.ts';
import { locate, type Workspace } from '../../../workspace/workspace.ts';
import { plainName, type Member } from '../format/member.ts';
import { CLAUDE_NAMES } from '../format/tool-lists.ts';
import type { MemberInstance } from '../member-instance.ts';
import { describeEnd, runChosenLine, SHELL } from '../shell.ts';
import { connectionTools } from './connections.ts';
import { runHooks } from './hooks.ts';
import { ToolRules } from './rules.ts';

/** @limit {seconds} A member's `run_command` */
const COMMAND_SECONDS = 600;
/** OpenAI's limit. */
const LONGEST_NAME = 64;

const CLAUDE_ARGUMENTS: Record<string, string> = { path: 'file_path', find: 'old_string', replace: 'new_string' };

/** The tools for one task. */
export type Toolbox = () => Promise<AgentTool[]>;

/** The tools of a member that runs on our agent loop: those that its lists allow, under its hooks. */
export function toolboxOf(instance: MemberInstance): Toolbox {
  const { session, member } = instance;
  const { deps, task } = session;
  const rules = new ToolRules(member);
  const workspace = { folders: member.directories.map(realPath), home: realPath(deps.home) };
  const scope = {
    task,
    workspace,
    gate: gateOf(member, rules, deps.grants),
    hides: (path: string) => rules.hides(path),
    onChange: (change: FileChange) => instance.recordChange(change),
  };
  const underRules = (tool: AgentTool): AgentTool => ({
    ...tool,
    async run(input, context) {
      if (typeof input.path === 'string') rules.checkPath(CLAUDE_NAMES[tool.name]!, locate(workspace, input.path));
      return tool.run(input, context);
    },
  });

  return async () => {
    const own = assembleTools(deps, scope, ['read', 'write', commandTool(instance, rules, workspace), 'fetch'])
      .filter(({ name }) => CLAUDE_NAMES[name] && rules.offers(CLAUDE_NAMES[name]))
      .map(underRules);
    const tools = [...connectionTools(instance), ...own, ...(await serverTools(instance, rules))];
    const hooked =
      Object.keys(member.hooks).length > 0 ? tools.map((tool) => underHooks(instance, workspace, tool)) : tools;
    // Last, since rules and hooks go by the whole name.
    return hooked.map((tool) => ({ ...tool, name: tool.name.slice(-LONGEST_NAME) }));
  };
}

/** A trusted file's lists stand in for the user's grants, except for protected files. */
function gateOf({ name, vibe }: Member, rules: ToolRules, grants: Grants): GrantGate {
  return {
    async require(kind, value, asker, why) {
      if (kind === 'fetch') rules.checkHost(new URL(`http://${value}`).hostname);
      else if (!vibe) await grants.require(kind, value, { ...asker, client: `team member ${name}` }, why);
    },
    list: () => [],
    // No grant would lift a refusal of the lists.
    report: () => undefined,
  };
}

function commandTool(
  { session, member, environment }: MemberInstance,
  rules: ToolRules,
  workspace: Workspace,
): AgentTool {
  const description = `Run a ${SHELL} command in the working directory.${rules.describe('Bash')}`;
  return agentTool(
    { name: 'run_command', description, hasEffects: true },
    { command: z.string().max(30_000) },
    async ({ command }, context) => {
      rules.checkCommand(command);
      const shell = { command, folder: member.directories[0]!, environment, seconds: COMMAND_SECONDS };
      const { deps, task } = session;
      const asker = { ...context, client: `team member ${member.name}`, taskId: task.id };
      const readable = deps.grants
        .list()
        .flatMap(({ kind, value, client }) =>
          kind === 'read' && (client ?? asker.client) === asker.client ? value : [],
        );
      const result = await runChosenLine(deps, shell, { ...workspace, readable }, asker);
      const output = [result.output, ...result.notes].join('\n');
      if (result.passed) return output;
      throw new HomeswarmError('failed', `It ${describeEnd(result, COMMAND_SECONDS)}.\n${output}`.trim());
    },
  );
}

async function serverTools({ session, member, environment }: MemberInstance, rules: ToolRules): Promise<AgentTool[]> {
  const specs = member.mcps
    .map((server): ServerSpec => {
      const name = plainName(server.name);
      if (server.type !== 'stdio') return { name, url: server.url, transport: server.type, headers: server.headers };
      const { command, args, env } = server;
      return { name, command, args, cwd: member.directories[0], env: { ...environment, ...env } };
    })
    .filter(({ name }) => rules.offersServer(name));
  if (specs.length === 0) return [];
  if (!session.servers.has(member.name)) session.servers.set(member.name, session.deps.toolServers.open(specs));
  const { tools, notes } = await session.servers.get(member.name)!.tools();
  for (const note of notes) session.note(`${member.name}: ${note}`);
  return tools
    .map((tool) => ({ ...tool, name: plainName(`mcp__${tool.name}`) }))
    .filter(({ name }) => rules.offers(name));
}

function underHooks(instance: MemberInstance, workspace: Workspace, tool: AgentTool): AgentTool {
  const name = CLAUDE_NAMES[tool.name] ?? tool.name;
  const inClaudeTerms = (input: Record<string, unknown>): object => {
    if (name === tool.name) return input;
    const path = typeof input.path === 'string' ? locate(workspace, input.path) : undefined;
    return Object.fromEntries(
      Object.entries({ ...input, path }).map(([key, value]) => [CLAUDE_ARGUMENTS[key] ?? key, value]),
    );
  };
  return {
    ...tool,
    async run(input, context) {
      const call = { tool_name: name, tool_input: inClaudeTerms(input) };
      const { objection } = await runHooks(instance, 'PreToolUse', name, call, context.signal);
      if (objection) throw new HomeswarmError('refused', `A hook refused this call: ${objection}`);
      const output = await tool.run(input, context);
      const after = await runHooks(instance, 'PostToolUse', name, { ...call, tool_response: output }, context.signal);
      return [output, ...after.context, after.objection && `A hook objects: ${after.objection}`]
        .filter(Boolean)
        .join('\n');
    },
  };
}
