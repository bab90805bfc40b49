// What clients install by themselves: Claude Desktop's bundle, Claude Code's plugins, and the editors' links.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import { exportsOf } from './node-bundle.mjs';
import { addSqlite, manifest, stage, writeJson, zipFolder } from './stage.mjs';

const { name, version, description, license } = manifest;
const author = { name: 'The Homeswarm contributors' };

/** `fill` is given an empty folder, and returns the files to add to it as JSON. */
function pack(archive, fill) {
  const folder = mkdtempSync(join(tmpdir(), 'homeswarm-package-'));
  try {
    for (const [path, content] of Object.entries(fill(folder))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeJson(join(folder, path), content);
    }
    mkdirSync(dirname(archive), { recursive: true });
    zipFolder(folder, archive);
    return archive;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const BUNDLE = {
  manifest_version: '0.3',
  name,
  display_name: manifest.productName,
  version,
  description,
  long_description:
    'Claude passes the paths of your files, and a model on your own computer reads, counts, extracts or edits them. ' +
    'If you have no model, the first use opens set-up in your browser, which asks before it downloads one. ' +
    'Ask Claude to open Homeswarm to get back there.',
  author,
  license,
  icon: 'resources/icons/app.png',
  server: {
    type: 'node',
    entry_point: 'dist/extension.js',
    mcp_config: { command: 'node', args: ['${__dirname}/dist/extension.js', '${user_config.folders}'] },
  },
  tools_generated: true,
  prompts_generated: true,
  user_config: {
    folders: {
      type: 'directory',
      title: 'Folders',
      description: 'The folders whose files Homeswarm may read and edit for Claude.',
      multiple: true,
      required: true,
    },
  },
  compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: manifest.engines.node } },
};

export const packBundle = (release) =>
  pack(join(release, `${manifest.productName}.mcpb`), (folder) => {
    addSqlite(stage(folder));
    return { 'manifest.json': BUNDLE };
  });

/** `address` is where the release's files will be. Shortening reads is a choice, so it is a plugin of its own. */
export async function packMarketplace(release, address) {
  const { pluginFiles } = await exportsOf(resolve('electron/daemon/features/clients/plugin.ts'), esbuild);
  const manifestPath = join('.claude-plugin', 'plugin.json');
  const server = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/dist/homeswarm.cjs', 'mcp'] };
  const tools = { name, version, description, author, license, mcpServers: { [name]: server } };
  const hookFiles = pluginFiles(`plugin:${name}:${name}`);
  const hooks = { ...hookFiles[manifestPath], version, dependencies: [name] };

  const entryOf = (plugin, fill) => {
    const file = `${plugin.name}-plugin.zip`;
    const archive = pack(join(release, file), (folder) => ({ ...fill(folder), [manifestPath]: plugin }));
    const sha256 = createHash('sha256').update(readFileSync(archive)).digest('hex');
    const source = { source: 'archive', url: `${address}/${file}`, sha256 };
    return { name: plugin.name, version, description: plugin.description, source };
  };
  const withProduct = (folder) => {
    addSqlite(stage(folder));
    cpSync('resources/skill', join(folder, 'skills', name), { recursive: true });
  };
  const plugins = [entryOf(tools, withProduct), entryOf(hooks, () => hookFiles)];
  writeJson(join(release, 'marketplace.json'), { name, description, owner: author, plugins });
}

/** For the release's page. GitHub drops a link that is not https, so these are the editors' own redirects. */
export function installNotes(address, latest) {
  const entry = JSON.stringify({ command: 'npx', args: ['-y', `--package=${address}/${name}.tgz`, name, 'mcp'] });
  const link = (page, config) => `${page}?${new URLSearchParams({ name, config })}`;
  return `| For | Install |
| --- | --- |
| The tray app | Your system's \`Homeswarm-…\` file below. It connects your clients itself |
| Claude Desktop | Open [Homeswarm.mcpb](${address}/Homeswarm.mcpb) |
| Claude Code | \`/plugin marketplace add ${latest}/marketplace.json\`, then \`/plugin install ${name}@${name}\` |
| Cursor | [Add to Cursor](${link('https://cursor.com/install-mcp', Buffer.from(entry).toString('base64'))}) |
| VS Code | [Add to VS Code](${link('https://vscode.dev/redirect/mcp/install', entry)}) |
| A terminal on Windows | \`irm ${latest}/install.ps1 \\| iex\` |
| A terminal on macOS or Linux | \`curl -fsSL ${latest}/install.sh \\| sh\` |

Claude Code, Cursor and VS Code need Node ${manifest.engines.node.replace('>=', '')} or later for this.
`;
}
