import { agentFarmPolicy } from '../../compat/agent-farm/daemon/policy.ts';
import { localLlmPolicy } from '../../compat/local-llm-mcp/daemon/policy.ts';
import { localSwarmPolicy } from '../../compat/local-swarm/daemon/policy.ts';
import { LOCAL_SWARM } from '../../compat/local-swarm/settings.ts';
import { streamCommands } from '../../compat/stream/daemon/operations.ts';
import { agentTools } from '../features/agent/operations.ts';
import { askCommands, askTools } from '../features/ask/operations.ts';
import { tableCommands } from '../features/ask/table.ts';
import { calibrationCommands } from '../features/calibration/operations.ts';
import { clientCommands } from '../features/clients/operations.ts';
import { colonyCommands, colonyTools } from '../features/colonies/operations.ts';
import { daemonCommands } from '../features/daemon/operations.ts';
import { editCommands, editTools } from '../features/edit/operations.ts';
import { undoCommands, undoTools } from '../features/edit/undo.ts';
import { fileCommands } from '../features/files/operations.ts';
import { fleetCommands } from '../features/fleet/operations.ts';
import { grantCommands } from '../features/grants/operations.ts';
import { hostCommands } from '../features/hosts/operations.ts';
import { hostTools } from '../features/hosts/tools.ts';
import { largeReadCommands } from '../features/large-reads/operations.ts';
import { downloadCommands } from '../features/models/downloads.ts';
import { modelCommands } from '../features/models/operations.ts';
import { runtimeCommands } from '../features/models/runtime.ts';
import { setupCommands } from '../features/models/setup.ts';
import { runtimeTools } from '../features/models/tools.ts';
import { promptTools } from '../features/prompt/operations.ts';
import { scratchTools } from '../features/scratch/operations.ts';
import { sessionTools } from '../features/sessions/operations.ts';
import { taskCommands, taskTools } from '../features/tasks/operations.ts';
import { teamCommands } from '../features/teams/operations.ts';
import { teamTools } from '../features/teams/tools.ts';
import { toolServerCommands, toolServerTools } from '../features/tool-servers/operations.ts';
import { moreTools, toolCallOperations } from '../operations/tool-calls.ts';

/** Those that local-swarm-mcp has, and the two that came with them. */
const localSwarmTools = {
  ...promptTools,
  ...agentTools,
  ...taskTools,
  ...hostTools,
  ...sessionTools,
  ...scratchTools,
  ...toolServerTools,
};

/** Every MCP tool. One that is in no other toolset is in `all`, and `more_tools` runs it. */
export const tools = {
  ...localSwarmTools,
  ...askTools,
  ...editTools,
  ...undoTools,
  ...runtimeTools,
  ...colonyTools,
  ...teamTools,
  ...moreTools,
};

/** The daemon's whole API. MCP, the command line, the tray and the window are fronts over it. */
export const operations = {
  ...tools,
  ...toolCallOperations,
  ...daemonCommands,
  ...taskCommands,
  ...fileCommands,
  ...askCommands,
  ...tableCommands,
  ...editCommands,
  ...undoCommands,
  ...hostCommands,
  ...calibrationCommands,
  ...grantCommands,
  ...clientCommands,
  ...largeReadCommands,
  ...runtimeCommands,
  ...downloadCommands,
  ...setupCommands,
  ...modelCommands,
  ...teamCommands,
  ...colonyCommands,
  ...toolServerCommands,
  ...fleetCommands,
  ...streamCommands,
};

export const toolsets = {
  core: [
    'delegate_task',
    'spawn_task',
    'ask_files',
    'edit_files',
    'spawn_agent_task',
    'wait_task',
    'cancel_task',
    'undo_task',
    'health_check',
    'more_tools',
  ],
  'local-swarm': Object.keys(localSwarmTools),
  runtime: Object.keys(runtimeTools),
  colonies: Object.keys(colonyTools),
  teams: Object.keys(teamTools),
  all: Object.keys(tools),
};

/** What `more_tools` lists, by what each family is for. Every tool outside `core` is in one. */
export const families = Object.fromEntries(
  Object.entries({
    'Summarise or size up text': promptTools,
    'Follow tasks, read long results, write proposed edits': { ...taskTools, ...undoTools },
    'Hold a conversation with a model': sessionTools,
    'Keep text out of your context, to name as scratch:KEY in files': scratchTools,
    'See and add the servers that run models': hostTools,
    'Give agents the tools of other MCP servers': toolServerTools,
    'Fit, start and stop models on this machine': runtimeTools,
    'Review, analyse or write with several models at once': colonyTools,
    "Run the user's teams of agents": teamTools,
  }).map(([purpose, family]) => [purpose, Object.keys(family).filter((name) => !toolsets.core.includes(name))]),
);

/** By the name that a drop-in's front gives. */
export const policies = {
  [LOCAL_SWARM]: localSwarmPolicy,
  'local-llm-mcp': localLlmPolicy,
  'agent-farm': agentFarmPolicy,
};
