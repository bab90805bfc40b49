# Run it through `npm run package`, which adds what comes from the environment: the update feed and signing.
appId: app.homeswarm
productName: Homeswarm
copyright: The Homeswarm contributors
directories:
  output: release
  buildResources: build
files:
  - dist
  - resources
  - LICENSE
# Workers, and the entry that clients start with ELECTRON_RUN_AS_NODE, load these as plain files.
asar: false
extraMetadata:
  # Linux desktops match the window to its launcher and icon by this.
  desktopName: homeswarm-desktop.desktop
electronLanguages: [en, en-US]
# With no version in the name, a link to the latest release stays good, and an updated AppImage keeps its path.
artifactName: ${productName}-${arch}.${ext}

win:
  icon: build/icon.ico
  target:
    - target: nsis
      arch: [x64, arm64]
nsis:
  artifactName: ${productName}-Setup.${ext}
  oneClick: true
  perMachine: false
  include: build/installer.nsh

mac:
  icon: build/icon.icns
  category: public.app-category.developer-tools
  # Updates are installed from the zip.
  target:
    - target: dmg
      arch: [arm64, x64]
    - target: zip
      arch: [arm64, x64]
  extendInfo:
    LSUIElement: true
    NSLocalNetworkUsageDescription: Homeswarm finds model servers on your own network, and sends work to those that you accept.
    NSBonjourServices:
      - _homeswarm._tcp
      - _ollama._tcp
      - _llamacpp._tcp
      - _llama._tcp
      - _lmstudio._tcp
      - _openai._tcp
      - _saturn._tcp
      - _nvpair-node._tcp
      - _http._tcp

linux:
  icon: build/icons
  # The deb links this name into /usr/bin, and `homeswarm` there would hide the command.
  executableName: homeswarm-desktop
  category: Development
  synopsis: Local models for Claude, Cursor and other MCP clients
  target: [AppImage, deb]
deb:
  packageCategory: devel
  # Each list replaces electron-builder's own, which lacks two libraries that Electron cannot start without.
  depends:
    - libgtk-3-0
    - libnss3
    - libgbm1
    # On Ubuntu 24.04 the older name alone can bring in a substitute that lacks functions.
    - libasound2t64 | libasound2
    - libatspi2.0-0
    - libnotify4
    - libsecret-1-0
    - xdg-utils
  # For the sandbox.
  recommends: [bubblewrap, socat]
