import * as z from 'zod';
import type { Role } from '../../../contract/colony.ts';
import type { FileChange } from '../../../contract/task.ts';
import { showChanges } from '../../agent/report.ts';
import { assembleTools, type ToolChoice } from '../../agent/tools/assemble.ts';
import { agentTool, type AgentTool } from '../../agent/tools/tool.ts';
import { describeExcerpt } from '../../inference/answers/excerpts.ts';
import { find } from '../../workspace/search/find.ts';
import { describeDisk, describeLoad, describeProcesses, readVitals } from './health.ts';
import { askKmkb, documentsOf } from './knowledge.ts';
import { asText } from './report.ts';
import type { Swarm } from './swarm.ts';

/** What a role has besides reading files and the system's state. No other tool can be called, whatever a model writes. */
const TOOLS: Record<Role, (swarm: Swarm) => ToolChoice[]> = {
  scout: () => [processList],
  worker: () => ['write', 'run', 'fetch', 'post'],
  memory: (swarm) => [processList, knowledgeSearch(swarm)],
  guardian: () => [processList],
  learner: (swarm) => [processList, knowledgeSearch(swarm)],
  synthesizer: () => [],
};

export function toolsOf(role: Role, swarm: Swarm, onFound: (labels: string[]) => void): AgentTool[] {
  const { deps, task, workspace, searchPath } = swarm;
  const onChange = (change: FileChange): void => showChanges(task, [...(task.record.changes ?? []), change]);
  const scope = { task, workspace, searchPath, onChange, onFound };
  return assembleTools(deps, scope, ['read', systemStatus, ...TOOLS[role](swarm)]);
}

const systemStatus = agentTool(
  { name: 'system_status', description: 'Measure CPU, memory and disks.' },
  {},
  async () => {
    const vitals = await readVitals();
    return [describeLoad(vitals), ...vitals.disks.map(describeDisk)].join('\n');
  },
);

const processList = agentTool(
  { name: 'process_list', description: 'List the busiest programs, or check whether the one with a name runs.' },
  { name: z.string().default(''), sort_by: z.enum(['cpu', 'memory']).default('cpu') },
  async ({ name, sort_by }) => {
    const named = (await readVitals()).processes.filter((one) => one.name.toLowerCase().includes(name.toLowerCase()));
    return (
      describeProcesses(named, sort_by === 'cpu' ? 'cpuPercent' : 'memoryBytes') || `No program named ${name} runs.`
    );
  },
);

const knowledgeSearch = (swarm: Swarm): AgentTool =>
  agentTool(
    { name: 'kmkb_search', description: 'Search the knowledge base.' },
    { query: z.string() },
    async ({ query }) => {
      const { kmkbUrl } = swarm.deps.settings.current;
      if (kmkbUrl) return asText(await askKmkb(swarm, kmkbUrl, 'search', { query, top_k: 5 }));
      const { sources } = await documentsOf(swarm);
      const { excerpts } = await find({ sources, query, characters: 3000 }, swarm.deps.home);
      return excerpts.map(describeExcerpt).join('\n\n') || 'Nothing found.';
    },
  );
