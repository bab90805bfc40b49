import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../../../platform/paths.ts';

const inEach = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}`);

/** Compilers, runtimes and downloaded packages in a home folder. Where keys lie beside them, the parts are named. */
const IN_HOME = [
  ...'.nvm .volta .fnm .asdf .nodenv .pyenv .rbenv .rvm .rustup .sdkman .jdks .virtualenvs .ghcup .opam'.split(' '),
  ...'.nix-profile .tool-versions .gitconfig .gitignore .gitignore_global .config/git/config .config/git/ignore'.split(
    ' ',
  ),
  ...'go/bin go/pkg .config/go/env .config/mise/config.toml .nuget/packages .pub-cache/hosted .gem/ruby'.split(' '),
  ...'miniconda3 anaconda3 miniforge3 micromamba .conda/envs .pnpm-store .yarn/berry .bun/bin .bun/install'.split(' '),
  ...inEach('.cargo', 'bin registry git config config.toml'),
  ...inEach('.m2', 'repository wrapper'),
  ...inEach('.local', 'bin lib pipx'),
  ...inEach('.local/share', 'fnm mise pnpm uv/python uv/tools pipx virtualenvs gem'),
  ...inEach('.cache', 'node/corepack ms-playwright puppeteer Cypress pypoetry/virtualenvs deno'),
  ...inEach('Library', 'Python pnpm Java Android/sdk'),
  ...inEach('Library/Caches', 'node/corepack ms-playwright Cypress pypoetry/virtualenvs deno'),
  ...['fnm', 'go/env'].map((name) => `Library/Application Support/${name}`),
];

/** Variables that move a toolchain, and the parts of it that are needed. */
const MOVED: Record<string, string[]> = {
  CARGO_HOME: ['bin', 'registry', 'git', 'config.toml'],
  GOPATH: ['bin', 'pkg'],
  ...Object.fromEntries(
    [
      ...'RUSTUP_HOME GOROOT GOMODCACHE JAVA_HOME PYENV_ROOT NVM_DIR VOLTA_HOME VIRTUAL_ENV CONDA_PREFIX'.split(' '),
      ...'SSL_CERT_FILE NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE'.split(' '),
    ].map((name) => [name, ['.']]),
  ),
};

/** What programs need of the folders that are hidden from them. `programs` are files that will be started. */
export function toolchainsOf(homes: string[], env: NodeJS.ProcessEnv, programs: string[]): string[] {
  const tooWide = (folder: string): boolean => homes.some((home) => isInside(folder, join(home, '.local')));
  const installationOf = (bin: string): string => {
    const above = dirname(bin);
    const isPrefix = /\/s?bin$/.test(bin) && ['lib', 'libexec', 'pkg'].some((name) => existsSync(join(above, name)));
    return isPrefix && !tooWide(above) ? above : bin;
  };
  const listed = (name: string): string[] => (env[name] ?? '').split(delimiter).filter((path) => isAbsolute(path));
  return [
    ...homes.flatMap((home) => IN_HOME.map((path) => join(home, path))),
    ...Object.entries(MOVED).flatMap(([name, parts]) =>
      listed(name).flatMap((root) => parts.map((part) => join(root, part))),
    ),
    ...listed('PATH').map(installationOf),
    ...programs.map((file) => (/\/s?bin$/.test(dirname(file)) ? installationOf(dirname(file)) : file)),
  ].filter((path) => !tooWide(path) && existsSync(path));
}
