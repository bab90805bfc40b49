import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type Desktop, type DesktopCalls, type DesktopState } from './contract/desktop.ts';
import type { ErrorData } from './contract/errors.ts';

const openCommands = new Map<number, (frame: string | null) => void>();
let lastId = 0;

ipcRenderer.on(CHANNELS.frame, (_, id: number, frame: string | null, isLast: boolean) => {
  const onFrame = openCommands.get(id);
  if (isLast) openCommands.delete(id);
  onFrame?.(frame);
});

/** Electron would put its own words before a thrown message, so a failure crosses as data. */
const call =
  (name: keyof DesktopCalls) =>
  async (argument?: unknown): Promise<never> => {
    const answer = (await ipcRenderer.invoke(CHANNELS.call, name, argument)) as
      { result: never } | { error: ErrorData };
    if ('error' in answer) throw new Error(answer.error.plain?.text ?? answer.error.message);
    return answer.result;
  };

const desktop: Desktop = {
  getState: call('getState'),
  setPreferences: call('setPreferences'),
  setCommandInstalled: call('setCommandInstalled'),
  checkForUpdate: call('checkForUpdate'),
  installUpdate: call('installUpdate'),
  startDaemon: call('startDaemon'),
  pickFolders: call('pickFolders'),
  pickPaths: call('pickPaths'),
  saveFile: call('saveFile'),
  listEditors: call('listEditors'),
  openInEditor: call('openInEditor'),
  showFile: call('showFile'),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  send(name, input, onFrame) {
    const id = ++lastId;
    openCommands.set(id, onFrame);
    ipcRenderer.send(CHANNELS.send, id, name, input);
    return () => {
      if (openCommands.delete(id)) ipcRenderer.send(CHANNELS.abort, id);
    };
  },
  onState(listener) {
    const relay = (_: unknown, state: DesktopState): void => listener(state);
    ipcRenderer.on(CHANNELS.state, relay);
    return () => void ipcRenderer.off(CHANNELS.state, relay);
  },
};

contextBridge.exposeInMainWorld('homeswarm', desktop);
