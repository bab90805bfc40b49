import type { EditorId, EditorPlace } from './editors.ts';

export interface Preferences {
  startAtLogin: boolean;
  /** Notify when a long task ends or something needs the user. */
  notifications: boolean;
  /** Look for a new version at start and once a day. */
  autoUpdate: boolean;
}

export type UpdateState =
  /** This copy cannot update itself, and `reason` says why. */
  | { status: 'unavailable'; reason: string }
  | { status: 'idle' | 'checking' | 'current' }
  | { status: 'downloading'; version: string; percent: number }
  | { status: 'ready'; version: string }
  | { status: 'failed'; reason: string };

/** The `homeswarm` command for terminals. */
export interface CommandState {
  installed: boolean;
  /** Where it is, or would be put. */
  path: string;
  /** What the user must still do before a terminal finds it. */
  note?: string;
}

export interface DesktopState {
  version: string;
  preferences: Preferences;
  update: UpdateState;
  command: CommandState;
}

/** What only the desktop app can do. A failure rejects with an `Error` whose message is written for the user. */
export interface DesktopCalls {
  getState(): Promise<DesktopState>;
  setPreferences(changes: Partial<Preferences>): Promise<DesktopState>;
  /** Puts `homeswarm` on `PATH`, or takes it off. */
  setCommandInstalled(installed: boolean): Promise<DesktopState>;
  checkForUpdate(): Promise<DesktopState>;
  /** Restarts into the version that is `ready`. */
  installUpdate(): Promise<void>;
  /** Starts the daemon again after it was stopped. */
  startDaemon(): Promise<void>;
  /** Empty when the user cancels. */
  pickFolders(): Promise<string[]>;
  /** For a task to work on. Windows and Linux have no dialog that picks both kinds. */
  pickPaths(kind: 'files' | 'folders'): Promise<string[]>;
  /** Asks where to, and answers with that path, or null when the user cancels. */
  saveFile(file: { name: string; text: string }): Promise<string | null>;
  /** Those that are installed. */
  listEditors(): Promise<EditorId[]>;
  openInEditor(place: EditorPlace): Promise<void>;
  /** Shows a file or folder in the file manager. It is never opened or run. */
  showFile(path: string): Promise<void>;
}

/** `window.homeswarm` in the desktop app. A browser has none. */
export interface Desktop extends DesktopCalls {
  /**
   * Sends a command with its input as JSON, and returns the function that aborts it. `onFrame` gets the JSON of any
   * updates and then of a result or an error, or null when the daemon went away first. Use it through `runOnDesktop`.
   */
  send(name: string, input: string, onFrame: (frame: string | null) => void): () => void;
  /** Where a dropped `File` lies. Empty for one that is on no disk. */
  pathOf(file: unknown): string;
  /** Returns the function that stops listening. */
  onState(listener: (state: DesktopState) => void): () => void;
}

export const CHANNELS = { call: 'call', send: 'send', abort: 'abort', frame: 'frame', state: 'state' } as const;
