// Builds this system's installers into release/, or the targets that are named, such as `dir`. It publishes nothing.
import { parseArgs } from 'node:util';
import { build, Platform } from 'electron-builder';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { out: { type: 'string' } } });
const { GITHUB_REPOSITORY, ELECTRON_OVERRIDE_DIST_PATH, CSC_LINK, CSC_NAME } = process.env;
const [owner, repo] = GITHUB_REPOSITORY?.split('/') ?? [];

const fromRepository = repo && {
  publish: { provider: 'github', owner, repo },
  extraMetadata: { homepage: `https://github.com/${owner}/${repo}` },
  deb: { maintainer: `${owner} <${owner}@users.noreply.github.com>` },
};
// Apple silicon runs nothing that is unsigned, so without a certificate the app is signed ad hoc.
const adHoc = !CSC_LINK && !CSC_NAME && { mac: { identity: '-', hardenedRuntime: false, notarize: false } };

let targets = positionals;
if (!repo) {
  console.warn('GITHUB_REPOSITORY (owner/name) is not set, so this build will not update itself.');
  if (process.platform === 'linux' && targets.length === 0) {
    console.warn('The deb is left out: it must name a home page and a maintainer.');
    targets = ['AppImage'];
  }
}

await build({
  targets: targets.length > 0 ? Platform.current().createTarget(targets) : undefined,
  publish: 'never',
  config: {
    publish: null,
    electronDist: ELECTRON_OVERRIDE_DIST_PATH,
    // Everything is bundled and Electron has SQLite, so node_modules is left out.
    beforeBuild: () => false,
    ...(values.out && { directories: { output: values.out } }),
    ...fromRepository,
    ...adHoc,
  },
});
