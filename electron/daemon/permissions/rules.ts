import { posix, win32 } from 'node:path';
import { isInside } from './paths.ts';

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
  /(^|\/)(\.env(\.(?!example$|sample$|template$)[^/]*)?|[^/]*\.(env|pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate)|id_(rsa|dsa|ecdsa|ed25519)|\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|envrc)|(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?|service-account[^/]*\.json)$|(^|\/)\.(ssh|aws|gnupg|kube)\//i;

/** Takes a path with forward slashes. */
export const looksSecret = (path: string): boolean => SECRET_FILE.test(path);

const CLIENT_CONFIG =
  /(^|\/)(\.?mcp\.json|mcp[_-]config\.json|\.claude\.json|claude_desktop_config\.json|cline_mcp_settings\.json|opencode\.jsonc?|zcode\.json|\.codex\/config\.toml|(\.gemini|\.?zed)\/settings\.json|\.zcode\/(cli\/)?config\.json)$/i;

/** Why a model may never write this path, which has forward slashes. */
export function whyNeverWritten(path: string): string | undefined {
  // Windows ignores a trailing dot or space and a stream name, and knows .git as GIT~1 too.
  const plain = path.replace(/(?<=[^/.]):[^/]*$/, '').replace(/(?<=[^/.])[. ]+(?=\/|$)/g, '');
  if (/(^|\/)(\.git|git~1)(\/|$)/i.test(plain)) return "it is Git's own data";
  return CLIENT_CONFIG.test(plain) ? "it is an MCP client's config, which can start programs" : undefined;
}
