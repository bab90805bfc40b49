// Builds this system's installers into release/, or the targets that are named, such as `dir` or `mcpb`. It publishes
// nothing.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packBundle } from './client-packages.mjs';
import { addNode } from './node-release.mjs';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  // A later version of the same code lets an upgrade be tried.
  options: { out: { type: 'string', default: 'release' }, version: { type: 'string' } },
});
const { GITHUB_REPOSITORY, ELECTRON_OVERRIDE_DIST_PATH, CSC_LINK, CSC_NAME } = process.env;

const ofElectron = positionals.filter((target) => target !== 'mcpb');
if (positionals.includes('mcpb')) console.log(packBundle(values.out));
if (ofElectron.length > 0 || positionals.length === 0) await buildApp(ofElectron);

async function buildApp(targets) {
  const { Arch, build, Platform } = await import('electron-builder');
  const [owner, repo] = GITHUB_REPOSITORY?.split('/') ?? [];
  const fromRepository = repo && {
    publish: { provider: 'github', owner, repo },
    deb: { maintainer: `${owner} <${owner}@users.noreply.github.com>` },
  };
  // Apple silicon runs nothing that is unsigned, so without a certificate the app is signed ad hoc.
  const adHoc = !CSC_LINK && !CSC_NAME && { mac: { identity: '-', hardenedRuntime: false, notarize: false } };
  if (!repo) console.warn('GITHUB_REPOSITORY (owner/name) is not set, so this build will not update itself.');

  if (existsSync('/usr/bin/dpkg-deb')) process.env.CUSTOM_FPM_PATH ??= resolve('build/pack-deb.mjs');

  await build({
    targets: targets.length > 0 ? Platform.current().createTarget(targets) : undefined,
    publish: 'never',
    config: {
      publish: null,
      electronDist: ELECTRON_OVERRIDE_DIST_PATH,
      // Everything is bundled and Electron has SQLite, so node_modules is left out.
      beforeBuild: () => false,
      // On Windows the app's own program cannot read from a console, so the `homeswarm` command gets a Node that can.
      afterPack: async ({ electronPlatformName, appOutDir, arch }) => {
        if (electronPlatformName === 'win32') await addNode(join(appOutDir, 'resources'), `win-${Arch[arch]}`);
      },
      directories: { output: values.out },
      // A deb must name a home page and a maintainer.
      extraMetadata: {
        homepage: repo ? `https://github.com/${owner}/${repo}` : 'http://localhost',
        ...(values.version && { version: values.version }),
      },
      deb: { maintainer: 'Local build <root@localhost>' },
      ...fromRepository,
      ...adHoc,
    },
  });
}
