import type { BrowserWindow } from 'electron';
import { afterEach, expect, test, vi } from 'vitest';
import { commandWords, offerMoveToApplications } from '../../electron/shell/install.ts';
import { startsAtLogin } from '../../electron/shell/login.ts';

// Electron cannot run as these systems here, so this stands in for what it documents of them.
const { app, dialog, stored } = vi.hoisted(() => ({
  app: {
    isPackaged: true,
    isInApplicationsFolder: () => false,
    moveToApplicationsFolder: vi.fn(),
    getLoginItemSettings: vi.fn(),
  },
  dialog: { showMessageBox: vi.fn() },
  stored: new Map<string, unknown>(),
}));
vi.mock('electron', () => ({ app, dialog }));
vi.mock('../../electron/shell/preferences.ts', () => ({ preferences: () => Promise.resolve(stored) }));

const runAs = (platform: NodeJS.Platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);

afterEach(() => {
  vi.restoreAllMocks();
  vi.clearAllMocks();
  stored.clear();
});

test.each([true, false])('on Windows, Start at login follows the switch in Task Manager: %s', (enabled) => {
  runAs('win32');
  // A path with a space matches its entries only when it is quoted.
  app.getLoginItemSettings.mockImplementation(({ path = '' }: { path?: string }) => ({
    openAtLogin: true,
    launchItems: path.startsWith('"') ? [{ enabled }] : [],
  }));
  expect(startsAtLogin()).toBe(enabled);
});

test("on Windows, the command runs on the app's console Node, and elsewhere on the app", () => {
  vi.stubGlobal(
    'process',
    Object.create(process, { resourcesPath: { value: 'C:\\Homeswarm\\resources' }, platform: { value: 'win32' } }),
  );
  expect(commandWords('home')).toEqual(['C:\\Homeswarm\\resources\\node.exe', expect.stringMatching(/homeswarm.cjs$/)]);
  vi.unstubAllGlobals();
  runAs('darwin');
  expect(commandWords('home')[0]).toBe(process.execPath);
});

test('on macOS, the offer to move is a sheet on the window, which comes back after the move', async () => {
  runAs('darwin');
  stored.set('hasLaunched', true);
  dialog.showMessageBox.mockResolvedValue({ response: 0 });
  await offerMoveToApplications(undefined);
  expect(dialog.showMessageBox).not.toHaveBeenCalled();

  const window = { show: vi.fn() } as unknown as BrowserWindow;
  await offerMoveToApplications(window);
  expect(dialog.showMessageBox).toHaveBeenCalledWith(window, expect.anything());
  expect(app.moveToApplicationsFolder).toHaveBeenCalled();
  expect(stored.get('hasLaunched')).toBe(false);
});
