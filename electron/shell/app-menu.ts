import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Action } from './menu.ts';

/** The window's menu bar. On macOS, copy and paste work only through it. */
export function setAppMenu(act: (action: Action) => void): void {
  const isMac = process.platform === 'darwin';
  const separator = { type: 'separator' } as const;
  const first: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'about' } as const, separator] : []),
    { label: 'Settings…', accelerator: 'CmdOrCtrl+,', click: () => act({ type: 'open', route: '/settings' }) },
    { role: 'close' },
    ...(isMac ? [{ role: 'hide' } as const] : []),
    separator,
    { label: 'Quit Homeswarm', accelerator: 'CmdOrCtrl+Q', click: () => act({ type: 'quit' }) },
  ];
  const view: MenuItemConstructorOptions[] = [
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
    ...(app.isPackaged ? [] : [separator, { role: 'reload' } as const, { role: 'toggleDevTools' } as const]),
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { label: 'Homeswarm', submenu: first },
      { role: 'editMenu' },
      { label: 'View', submenu: view },
      ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    ]),
  );
}
