/** By the scheme of their links. A link shows a file as text, whereas the system's own "open" would run a script. */
export const EDITOR_NAMES = {
  vscode: 'VS Code',
  cursor: 'Cursor',
  windsurf: 'Windsurf',
  zed: 'Zed',
  vscodium: 'VSCodium',
  idea: 'IntelliJ IDEA',
} as const;

export type EditorId = keyof typeof EDITOR_NAMES;
export const EDITOR_IDS = Object.keys(EDITOR_NAMES) as EditorId[];

export interface EditorPlace {
  editor: EditorId;
  /** In full, as its own system spells it. */
  path: string;
  line: number;
}

/** The line is always given, since without one a workspace file would be opened as a workspace. */
export function editorLink({ editor, path, line }: EditorPlace): string {
  if (editor === 'idea') return `idea://open?file=${encodeURIComponent(path)}&line=${line}`;
  const slashed = path.startsWith('/') ? path : path.replaceAll('\\', '/').replace(/^(?!\/)/, '/');
  const encoded = slashed.split('/').map(encodeURIComponent).join('/');
  return `${editor}://file${encoded.replace(/^(\/[a-z])%3A/i, '$1:')}:${line}`;
}
