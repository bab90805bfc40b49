#!/bin/sh
# Installs or updates Homeswarm without the desktop app, with a Node of its own, for this user alone.
# Nothing runs before the last line, so a download that broke off does nothing.
set -eu

fail() {
  printf 'homeswarm: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

download() {
  if [ "${release#file://}" != "$release" ]; then
    cp "${release#file://}/$1" "$work/$1" || fail "Copy the release's $1 to ${release#file://} and try again."
  elif has curl; then
    curl --fail --silent --show-error --location --retry 3 --output "$work/$1" "$release/$1"
  elif has wget; then
    wget -q -O "$work/$1" "$release/$1"
  else
    fail 'Neither curl nor wget is installed. Install one and try again.'
  fi || fail "$release/$1 could not be downloaded. Check the network and try again."
}

sha256() { if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

main() {
  release=${HOMESWARM_RELEASE_URL:-@RELEASE_URL@}
  folder=$HOME/.local/share/homeswarm
  command=$HOME/.local/bin/homeswarm
  mark='# Made by the Homeswarm install script.'

  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') target=linux-x64 ;;
    'Linux aarch64' | 'Linux arm64') target=linux-arm64 ;;
    # Under Rosetta uname says x86_64, and that Node would get a llama.cpp without Metal.
    Darwin*) if [ "$(/usr/sbin/sysctl -in hw.optional.arm64)" = 1 ]; then target=darwin-arm64; else target=darwin-x64; fi ;;
    *) fail "There is no build for $(uname -sm). With Node 20.19 or later: npm install -g $release/homeswarm.tgz" ;;
  esac
  if { [ -e "$command" ] || [ -L "$command" ]; } && ! grep -qsF "$mark" "$command"; then
    fail "$command is already there, from the desktop app or another install. Remove it and try again."
  fi

  # Beside its final place, so that the last step is a rename.
  mkdir -p "${folder%/*}" "${command%/*}"
  work=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  archive=homeswarm-headless-$target.tar.gz
  echo "Downloading $release/$archive"
  download SHA256SUMS
  download "$archive"
  grep -qxF "$(sha256 <"$work/$archive")  $archive" "$work/SHA256SUMS" ||
    fail "$archive does not match its checksum, so nothing was installed. Try again."
  tar -xzf "$work/$archive" -C "$work" || fail "$archive could not be unpacked. Is the disk full?"
  version=$("$work/homeswarm/node" "$work/homeswarm/dist/homeswarm.cjs" --version) ||
    fail "Its Node does not run here: it needs glibc 2.28 or macOS 13.5. With this system's own Node, 20.19 or later: npm install -g $release/homeswarm.tgz"

  printf '#!/bin/sh\n%s\nexec %s %s "$@"\n' "$mark" "$(quoted "$folder/node")" "$(quoted "$folder/dist/homeswarm.cjs")" >"$work/command"
  chmod 755 "$work/command"
  [ ! -e "$folder" ] || mv "$folder" "$work/earlier"
  mv "$work/homeswarm" "$folder"
  mv "$work/command" "$command"
  echo "Homeswarm $version is installed as $command"

  if [ -e "${HOMESWARM_HOME:-$HOME/.homeswarm}/service.json" ]; then
    "$command" service install </dev/null
  else
    echo 'Next: "homeswarm doctor" checks this machine, and "homeswarm service install" keeps it running.'
  fi
  case ":$PATH:" in
    *":${command%/*}:"*) ;;
    *) echo "Its folder is not on your PATH. Add this to your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\"" ;;
  esac
}

main
