import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HomeswarmError, unlessThrown } from '../../../../contract/errors.ts';
import { parseJson } from '../../../../contract/json.ts';
import type { Plain } from '../../../../contract/plain.ts';
import type {
  ChangedFiles,
  Ending,
  MemberOutline,
  MemberStatus,
  Spending,
  TeamOptions,
} from '../../../../contract/team.ts';
import { writeWhole } from '../../../../platform/files/write-whole.ts';
import { sha256 } from '../../../../platform/ids.ts';
import type { CostMarks } from '../prices.ts';

/** session_metadata.json. What is under `homeswarm` is absent in a session that claude-swarm made. */
export interface Metadata {
  root_directory: string;
  timestamp: string;
  start_time: string;
  swarm_name: string;
  claude_swarm_version: string;
  end_time?: string;
  duration_seconds?: number;
  worktree?: {
    enabled: boolean;
    shared_name: string;
    created_paths: Record<string, string>;
    instance_configs: Record<string, { skip: boolean; name?: string }>;
  };
  homeswarm?: {
    file: string;
    main: string;
    members: MemberOutline[];
    options: TeamOptions;
    /** The prompt of a run that has not answered it. */
    unanswered?: string;
    ending?: Ending;
    changed?: ChangedFiles[];
  };
}

/** state/<instance id>.json: one member's conversation with one caller. */
export interface InstanceState {
  instance_name: string;
  instance_id: string;
  /** For the other providers, the name of the conversation's file under history/. */
  claude_session_id: string | null;
  status: 'active';
  updated_at: string;
  homeswarm?: {
    provider: string;
    calls: number;
    spending: Spending;
    costMarks: CostMarks;
    status: MemberStatus;
    activity?: string;
    failure?: Plain;
  };
}

export const namesIn = (folder: string): string[] => {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
};

export function checkId(id: string): string {
  if (/^\w[\w.-]{0,99}$/.test(id) && !id.includes('..') && !id.endsWith('.')) return id;
  throw new HomeswarmError('invalid', `"${id}" cannot be an id. Use up to 100 letters, digits, "-", "_" and ".".`);
}

/** The files of one session, laid out as claude-swarm lays them out. */
export class SessionFolder {
  constructor(readonly path: string) {}

  static of(swarmHome: string, root: string, id: string): SessionFolder {
    const project =
      root
        .replace(/^([a-z]):/i, '$1')
        .replace(/^[/\\]+/, '')
        .replace(/[/\\]/g, '+') || '+';
    const fitting = Buffer.byteLength(project) > 200 ? `${sha256(root).slice(0, 8)}+${project.slice(-60)}` : project;
    return new SessionFolder(join(swarmHome, 'sessions', fitting, checkId(id)));
  }

  static all(swarmHome: string): SessionFolder[] {
    const sessions = join(swarmHome, 'sessions');
    return namesIn(sessions).flatMap((project) =>
      namesIn(join(sessions, project)).map((id) => new SessionFolder(join(sessions, project, id))),
    );
  }

  get id(): string {
    return basename(this.path);
  }

  get metadata(): Metadata | undefined {
    const metadata = this.readJson<Metadata>('session_metadata.json');
    return typeof metadata?.root_directory === 'string' ? metadata : undefined;
  }

  states(): InstanceState[] {
    const names = namesIn(join(this.path, 'state')).filter((name) => name.endsWith('.json'));
    return names.flatMap((name) => this.readJson<InstanceState>(join('state', name)) ?? []);
  }

  readJson<Value>(name: string): Value | undefined {
    const path = join(this.path, name);
    return existsSync(path) ? (parseJson(readFileSync(path, 'utf8')) as Value | undefined) : undefined;
  }

  /** Anything but text is written as JSON. Returns the file's path. */
  write(name: string, content: string | object): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    writeWhole(path, text, { mode: 0o600, fsync: false });
    return path;
  }

  remove(name = ''): void {
    rmSync(join(this.path, name), { recursive: true, force: true });
  }

  /**
   * A junction, because Windows lets anyone make one. Elsewhere it is an ordinary link. Only claude-swarm's own tools
   * read it, so a disk that has no links does without.
   */
  linkAs(link: string): void {
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    unlessThrown(() => symlinkSync(this.path, link, 'junction'));
  }
}
