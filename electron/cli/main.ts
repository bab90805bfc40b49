#!/usr/bin/env node
import * as nodeModule from 'node:module';

// What every client's entry runs needs no parsing, and some clients hide a server that is slow to answer.
if (process.argv.slice(2).join(' ') === 'mcp') {
  (await import('#stdio')).serveStdio();
} else {
  // Only what loads after this line is cached. Node 20 has no such cache.
  (nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();
  await (await import('./program.ts')).runCli(process.argv);
}
