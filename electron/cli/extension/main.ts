// What Claude Desktop runs from the bundle. Its arguments are the folders that the user picked there.
import { resolve } from 'node:path';
import { startBridge } from '../../bridge/bridge.ts';
import { toolsOf } from '../../contract/tool-listing.ts';
import { catalogue } from '../../daemon/main/listings.ts';
import { launchFromExtension } from './launch.ts';
import { withWindow } from './window.ts';

// A setting that is empty arrives as its own placeholder.
const workspace = process.argv
  .slice(2)
  .filter((word) => word && !word.startsWith('${'))
  .map((folder) => resolve(folder));
// The folder that a bridge starts in is taken for the project, and the user picked none of Claude's own.
process.chdir('/');

startBridge({ toolNames: toolsOf(catalogue, 'core'), workspace, launch: launchFromExtension, extend: withWindow });
