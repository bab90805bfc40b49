#!/usr/bin/env node
import nodeModule from 'node:module';

// What every client's entry runs needs no parsing, and some clients hide a server that is slow to answer.
if (process.argv.slice(2).join(' ') === 'mcp') {
  void import('./load-stdio.ts').then(({ serveStdio }) => serveStdio());
} else {
  // Only what loads after this line is cached. Node 20 has no such cache.
  (nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();
  void import('#program').then(({ runCli }) => runCli(process.argv));
}
