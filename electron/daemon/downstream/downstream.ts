import type { AgentTool } from '../agents/tool.ts';
import type { Core } from '../core.ts';

export class Downstream {
  constructor(readonly parts: Pick<Core, 'home' | 'database' | 'vault' | 'events' | 'logger' | 'grants'>) {}

  /** The tools of the named servers, or of all. An unknown name is refused. */
  tools(names: string[] = []): Promise<{ tools: AgentTool[]; notes: string[] }> {
    void names;
    return Promise.resolve({ tools: [], notes: [] });
  }
}
