// install.mjs in the Windows archive. It installs the folder that it is in, and install.ps1 runs it once that is unpacked.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, relative } from 'node:path';

const MARK = 'Made by the Homeswarm install script.';
const INSTALLED = join('Programs', 'homeswarm-headless');
const { LOCALAPPDATA, HOMESWARM_HOME, PATH = '' } = process.env;
const folder = join(LOCALAPPDATA, INSTALLED);
const command = join(LOCALAPPDATA, 'Microsoft', 'WindowsApps', 'homeswarm.cmd');

const homeswarm = (from, args, options) =>
  spawnSync(join(from, 'node.exe'), [join(from, 'dist', 'homeswarm.cjs'), ...args], { encoding: 'utf8', ...options });

/** Windows lets the file of a running program be moved, but not deleted, and not the folder that holds it. */
function moveFiles(from, to, moved) {
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const source = join(entry.parentPath, entry.name);
    const target = join(to, relative(from, source));
    mkdirSync(dirname(target), { recursive: true });
    renameSync(source, target);
    moved.push([source, target]);
  }
}

/** What is still running is left for the next time. */
function removeLeftovers() {
  for (const name of readdirSync(dirname(folder)).filter((each) => each.startsWith(`${basename(folder)}.`))) {
    try {
      rmSync(join(dirname(folder), name), { recursive: true });
    } catch {
      continue;
    }
  }
}

function replaceFolder() {
  mkdirSync(folder, { recursive: true });
  const work = mkdtempSync(`${folder}.`);
  const moved = [];
  try {
    cpSync(import.meta.dirname, join(work, 'new'), {
      recursive: true,
      filter: (path) => path !== import.meta.filename,
    });
    moveFiles(folder, join(work, 'earlier'), moved);
    moveFiles(join(work, 'new'), folder, moved);
  } catch (error) {
    for (const [source, target] of moved.reverse()) renameSync(target, source);
    removeLeftovers();
    throw new Error(`${error.message}. Nothing was changed. Close your MCP clients and try again.`, { cause: error });
  }
  removeLeftovers();
}

try {
  if (existsSync(command) && !readFileSync(command, 'utf8').includes(MARK))
    throw new Error(`${command} is already there, from the desktop app or another install. Remove it and try again.`);
  const trial = homeswarm(import.meta.dirname, ['--version']);
  if (trial.status !== 0) throw new Error(`It does not run here: ${trial.error?.message ?? trial.stderr}`);
  replaceFolder();
  // cmd reads its file in the console's code page, which would garble an accented user name.
  const place = `%LOCALAPPDATA%\\${INSTALLED}`;
  mkdirSync(dirname(command), { recursive: true });
  writeFileSync(command, `@echo off\r\nrem ${MARK}\r\n"${place}\\node.exe" "${place}\\dist\\homeswarm.cjs" %*\r\n`);
  console.log(`Homeswarm ${trial.stdout.trim()} is installed as ${command}`);

  if (existsSync(join(HOMESWARM_HOME || join(homedir(), '.homeswarm'), 'service.json')))
    homeswarm(folder, ['service', 'install'], { stdio: 'inherit' });
  else console.log('Next: "homeswarm doctor" checks this machine, and "homeswarm service install" keeps it running.');
  if (!PATH.split(delimiter).some((entry) => relative(entry, dirname(command)) === ''))
    console.log(`Add ${dirname(command)} to your PATH.`);
} catch (error) {
  console.error(`homeswarm: ${error.message}`);
  process.exitCode = 1;
}
