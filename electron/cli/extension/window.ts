import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../api/commands.ts';
import type { McpFront } from '../../contract/mcp-server.ts';
import type { ToolListing, ToolResult } from '../../contract/tool-listing.ts';
import { extensionFile, recordConnection } from '../../platform/connected-clients.ts';
import { homeFolder } from '../../platform/home.ts';
import { openInBrowser } from '../browser.ts';

const OPEN_TOOL: ToolListing = {
  name: 'open_homeswarm',
  description:
    "Opens Homeswarm's window in the user's browser, where they choose models, allow folders and commands, and see " +
    'tasks. Call it when they ask for that. It takes the place of `homeswarm` commands, which they do not have.',
  inputSchema: { type: 'object' },
};
const SET_UP =
  "Homeswarm has no model yet, so its set-up has opened in the user's browser. Ask them to finish it there.";
const NO_BROWSER = 'No browser can be opened on this machine, which has no display.';

/** The extension's user has no tray and no terminal, so a call is their way to the window. */
export function withWindow(front: McpFront): McpFront {
  const home = homeFolder();
  const offered = join(home, 'set-up-offered');
  let isSettled = false;

  // The link stays out of the result, since whoever has it can grant anything.
  const open = async (run: Run, view = ''): Promise<boolean> =>
    openInBrowser((await run('daemon.signInLink', {})).url + view, home);

  /** Searching needs no model, so a call that worked leads to set-up only the first time ever. */
  async function offerSetUp(run: Run, result: ToolResult): Promise<ToolResult> {
    if (isSettled || (!result.isError && existsSync(offered))) return result;
    isSettled = true;
    const { hosts } = await run('daemon.status', {});
    if (hosts.some(({ models }) => models?.length) || !(await open(run, '/welcome'))) return result;
    writeFileSync(offered, '');
    return { ...result, texts: [...result.texts, SET_UP] };
  }

  return {
    ...front,
    catalogue: { ...front.catalogue, listings: { ...front.catalogue.listings, [OPEN_TOOL.name]: OPEN_TOOL } },
    toolNames: [...front.toolNames, OPEN_TOOL.name],
    onListed(text) {
      front.onListed?.(text);
      recordConnection(extensionFile(home), import.meta.filename);
    },
    runAs: (caller) => async (name, input, options) => {
      const dispatch = front.runAs(caller);
      if (name !== 'tools.call') return dispatch(name, input, options);
      const run = front.runAs({ folders: [] }) as Run;
      if ((input as { name: string }).name === OPEN_TOOL.name)
        return (await open(run)) ? { texts: ['It is open in the browser.'] } : { texts: [NO_BROWSER], isError: true };
      const result = (await dispatch(name, input, options)) as ToolResult;
      return offerSetUp(run, result).catch(() => result);
    },
  };
}
