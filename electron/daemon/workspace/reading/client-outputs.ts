import { readFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import { unlessThrown } from '../../../contract/errors.ts';
import { isInside, realPath, relativeTo } from '../../../platform/paths.ts';
import { readStart } from './text-file.ts';

const TRANSCRIPT_BYTES = 2 ** 20;
const CLAUDE_OUTPUT = /^projects\/([^/]+)\/([^/]+)\/tool-results\/[^/]+$/;
const GEMINI_OUTPUT = /^tmp\/([^/]+)\/tool-outputs\/(session-[^/]+\/)?[^/]+$/;

/** The real path, if it is a file in which this client saved a tool's long output while it worked in one of `projects`. */
export function clientOutputAt(path: string, { clientData }: Caller, projects: string[]): string | undefined {
  if (!clientData || !isAbsolute(path)) return undefined;
  const folder = realPath(clientData.folder);
  // Merely resolving a Windows share sends the user's credentials to its server.
  if (![clientData.folder, folder].some((each) => isInside(each, resolve(path)))) return undefined;
  const real = realPath(resolve(path));
  const isOurs = clientData.client === 'gemini' ? isGeminiOutput : isClaudeOutput;
  return isOurs(folder, relativeTo(folder, real), projects) ? real : undefined;
}

function isClaudeOutput(folder: string, name: string, projects: string[]): boolean {
  const [, project, conversation] = CLAUDE_OUTPUT.exec(name) ?? [];
  if (!project) return false;
  // /a/b-c and /a/b/c share one folder, and a long name is cut. Only a transcript tells them apart.
  const transcript = join(folder, 'projects', project, `${conversation}.jsonl`);
  const startedIn = unlessThrown(() => {
    const [, json] = /"cwd":("(?:[^"\\]|\\.)*")/.exec(readStart(transcript, TRANSCRIPT_BYTES).toString())!;
    return JSON.parse(json!) as string;
  });
  if (startedIn) return isAmong(projects, startedIn);
  return projects.some((each) => each.replace(/[^a-zA-Z0-9]/g, '-') === project);
}

function isGeminiOutput(folder: string, name: string, projects: string[]): boolean {
  const [, project] = GEMINI_OUTPUT.exec(name) ?? [];
  const owner =
    project && unlessThrown(() => readFileSync(join(folder, 'tmp', project, '.project_root'), 'utf8').trim());
  return owner ? isAmong(projects, owner) : false;
}

const isAmong = (projects: string[], folder: string): boolean =>
  projects.some((project) => isInside(project, realPath(folder)));
