#!/usr/bin/env node
import * as nodeModule from 'node:module';

// This file stays tiny, because only what loads after this line is cached. Node 20 has no such cache.
(nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();
const { runProgram } = await import('./program.ts');
await runProgram(process.argv);
