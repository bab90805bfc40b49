import { posix, win32 } from 'node:path';
import { isInside } from '../../../platform/paths.ts';

const SYSTEM_FOLDER = {
  // Projects do live below some of these, as in /opt/shop, /usr/src/app or /var/www, so only the folder itself counts.
  posix:
    /^\/(private\/?)?((usr(\/local)?|var(\/lib|\/log|\/tmp)?|opt|tmp|srv|mnt|media|home|Users|Volumes)?$|(bin|sbin|boot|dev|etc|lib\d*|proc|sys|snap|System|Library|Applications|opt\/homebrew|usr\/(local\/)?(s?bin|lib\w*|share))(\/|$))|\.app\/Contents(\/|$)|\/\.mount_/,
  windows:
    /^[a-z]:\\(Windows|Program Files( \(x86\))?|ProgramData)(\\|$)|\\AppData(\\(Local|Roaming))?$|\\AppData\\(Roaming|Local\\(?!Temp\\))/i,
};
const APPLICATION_DATA =
  /^(Library(?!\/(CloudStorage|Mobile Documents))|Applications|\.config$|\.local$|\.local\/share|\.ssh)/;

/** A client may be launched anywhere, and such a folder is no project just because it is the current one. */
export function canBeProject(folder: string, userHome: string, platform: NodeJS.Platform): boolean {
  const paths = platform === 'win32' ? win32 : posix;
  if (isInside(folder, userHome, paths) || paths.dirname(folder) === folder) return false;
  if (platform === 'win32') return !SYSTEM_FOLDER.windows.test(folder);
  return !SYSTEM_FOLDER.posix.test(folder) && !APPLICATION_DATA.test(paths.relative(userHome, folder));
}

const SECRET_FILE =
  /(^|\/)(\.env([._-](?!example$|sample$|template$)[^/]*)?|[^/]*\.(env|pem|key|p8|p12|pfx|jks|keystore|kdbx|ppk|ovpn|keytab|tfvars|tfstate|tfvars\.json|tfrc\.json)|id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]*)?|([^/]*\.)?kubeconfig([_-][^/.]*)?(\.ya?ml)?|\.dev\.vars(\.(?!example$|sample$|template$)[^/]*)?|\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|envrc|vault-token|s3cfg|dockercfg|terraformrc|secrets?|my\.cnf)|_netrc|\.docker\/config\.json|(credentials|secrets?)((\.(prod|production|staging|dev|local))?\.(json|ya?ml|toml|ini|txt))?|(service[_-]?account|client_secret|[^/]*firebase-adminsdk)[^/]*\.json)$|(^|\/)\.(ssh|aws|gnupg|kube)\//i;

const COPY = /(~| copy( \d+)?|\.(bak|backup|old|orig|gz|\d[\d_-]{0,20}))$/i;

/** Takes a path with forward slashes. A copy of a secret is one too, and a client's config holds its servers' keys. */
export const looksSecret = (path: string): boolean =>
  [SECRET_FILE, CLIENT_CONFIG].some((names) => names.test(plainName(path))) ||
  (COPY.test(path) && looksSecret(path.replace(COPY, '')));

const CLIENT_CONFIG =
  /(^|\/)(\.?mcp\.json|mcp[_-]config\.json|\.claude\.json|claude_desktop_config\.json|cline_mcp_settings\.json|opencode\.jsonc?|zcode\.json|\.codex\/config\.toml|(\.gemini|\.?zed)\/settings\.json|\.zcode\/(cli\/)?config\.json)$/i;

/** Why a model may never write this path, which has forward slashes. */
export function whyNeverWritten(path: string): string | undefined {
  const plain = plainName(path);
  // Windows knows .git as GIT~1 too.
  if (/(^|\/)(\.git|git~1)(\/|$)/i.test(plain)) return "it is Git's own data";
  return CLIENT_CONFIG.test(plain) ? "it is an MCP client's config, which can start programs" : undefined;
}

const RUNS_CODE = [
  // Hooks, CI, and the settings of editors and coding agents.
  /(^|\/)\.(husky|githooks|github|gitlab|circleci|buildkite|devcontainer|vscode|idea|zed|claude|cursor|codex|gemini|windsurf|opencode|cline|zcode|cargo|yarn|mvn|claude-swarm|homeswarm)\//,
  /(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|Jenkinsfile|\.pre-commit-config\.yaml|\.?lefthook\.ya?ml|\.git(config|modules|attributes)|claude-swarm\.ya?ml|[^/]*\.code-workspace)$/,
  // What a shell reads at its start, and its scripts.
  /(^|\/)(\.(bashrc|bash_profile|zshrc|zshenv|zprofile|profile|envrc|exrc|nvim\.lua)|\.?mise\.toml|[^/]*\.(sh|bash|zsh|fish|ps1|bat|cmd|command|desktop|exe|dll|so|dylib))$/,
  // Build scripts, and what installing or testing a project loads by itself.
  /(^|\/)(package\.json|deno\.jsonc?|bunfig\.toml|\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs)|[^/]*\.config\.[cm]?[jt]s|\.[^/]*rc\.[cm]?js|(gulp|grunt)file\.[cm]?[jt]s|binding\.gyp)$/,
  /(^|\/)((GNU)?makefile|[^/]*\.(mk|cmake)|CMakeLists\.txt|meson\.build|configure|\.?justfile|Taskfile\.ya?ml|Rakefile|Gemfile|Vagrantfile|Dockerfile(\.[^/]*)?|(docker-)?compose[^/]*\.ya?ml|flake\.nix|shell\.nix)$/,
  /(^|\/)(setup\.(py|cfg)|pyproject\.toml|(conftest|noxfile|sitecustomize)\.py|(tox|pytest)\.ini|[^/]*\.pth|Cargo\.toml|build\.rs|pom\.xml|[^/]*\.gradle(\.kts)?|gradlew|mvnw|[^/]*\.(csproj|targets|props)|composer\.json)$/,
  /(^|\/)(node_modules|\.?venv|site-packages)\//,
].map((pattern) => new RegExp(pattern, 'i'));

/** Other programs run what this file says, unasked. Takes a path with forward slashes. */
export const runsCode = (path: string): boolean => RUNS_CODE.some((pattern) => pattern.test(plainName(path)));

/** Windows ignores a trailing dot or space and a stream name. */
function plainName(path: string): string {
  return path.replace(/(?<=[^/.]):[^/]*$/, '').replace(/(?<=[^/.])[. ]+(?=\/|$)/g, '');
}
