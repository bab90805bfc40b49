import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { TerminalCommand } from '../../electron/shell/command.ts';
import {
  autostartEntry,
  autostartPath,
  commandNote,
  commandPath,
  commandScript,
  trayIconName,
} from '../../electron/shell/platform.ts';
import { tempFolder } from '../support/temp.ts';

const LOCAL = 'C:\\Users\\Zoë\\AppData\\Local';
const windows = { platform: 'win32', userHome: 'C:\\Users\\Zoë', env: { LOCALAPPDATA: LOCAL } } as const;
const mac = { platform: 'darwin', userHome: '/Users/zoe', env: { PATH: '/usr/bin' } } as const;
const linux = { platform: 'linux', userHome: '/home/zoe', env: { PATH: '/usr/bin:/home/zoe/.local/bin/' } } as const;

test('every mood has an icon for every system, and no two are alike', () => {
  const moods = ['idle', 'loading', 'working', 'paused', 'error'] as const;
  const names = [windows, mac, linux].flatMap(({ platform }) => moods.map((mood) => trayIconName(mood, platform)));
  const retina = moods.map((mood) => `${mood}Template@2x.png`);
  const icons = [...names, ...retina].map((name) => readFileSync(`resources/icons/tray/${name}`, 'base64'));
  expect(new Set(icons).size).toBe(20);
});

test('the autostart entry quotes its path as the Desktop Entry format wants', () => {
  expect(autostartPath(linux)).toBe('/home/zoe/.config/autostart/homeswarm.desktop');
  expect(autostartPath({ ...linux, env: { XDG_CONFIG_HOME: '/c' } })).toBe('/c/autostart/homeswarm.desktop');
  expect(autostartEntry(['/my apps/100%/$a"b\\c'])).toContain(String.raw`Exec="/my apps/100%%/\\$a\\"b\\\\c"`);
});

describe('the command for terminals', () => {
  test("goes in a folder of the user's own, with a note when that may not be on PATH", () => {
    expect(commandPath(windows)).toBe(`${LOCAL}\\Microsoft\\WindowsApps\\homeswarm.cmd`);
    expect(commandPath(mac)).toBe('/Users/zoe/.local/bin/homeswarm');
    expect(commandNote(mac)).toContain('~/.zprofile');
    expect(commandNote(linux)).toBeUndefined();
    const PATH = `C:\\Windows;${LOCAL}\\Microsoft\\windowsapps\\`;
    expect(commandNote({ ...windows, env: { ...windows.env, PATH } })).toBeUndefined();
  });

  test("on Windows, it does not spell out the user's name", () => {
    const script = commandScript([`${LOCAL}\\Programs\\homeswarm\\Homeswarm.exe`, 'D:\\100%\\cli.js'], windows);
    expect(script).toContain('\r\n"%LOCALAPPDATA%\\Programs\\homeswarm\\Homeswarm.exe" "D:\\100%%\\cli.js" %*\r\n');
  });

  describe.skipIf(process.platform === 'win32')('on disk', () => {
    test('passes awkward words through, and follows the app when it moves', async () => {
      let where = "/it's $HOME";
      const command = new TerminalCommand({ ...linux, userHome: tempFolder() }, () => ['printf', '%s|', where]);
      command.repair();
      expect(existsSync(command.state.path)).toBe(false);
      command.setInstalled(true);
      expect((await execa(command.state.path, ['a b', '*'])).stdout).toBe("/it's $HOME|a b|*|");
      where = '/moved';
      command.repair();
      expect((await execa(command.state.path)).stdout).toBe('/moved|');
    });

    test('never replaces or removes one that is not ours', () => {
      const command = new TerminalCommand({ ...linux, userHome: tempFolder() }, () => ['app']);
      const { path } = command.state;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, 'theirs');
      expect(() => command.setInstalled(true)).toThrow('is not ours');
      command.setInstalled(false);
      expect(readFileSync(path, 'utf8')).toBe('theirs');
    });
  });
});
