name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Every test, against real servers, real clients and the real tray.
  test:
    runs-on: ubuntu-24.04
    # The rig needs Debian's packages. Tests make namespaces, and wait for orphans to be reaped.
    container:
      image: node:20-bookworm
      options: --privileged --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  installers:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Build without a certificate
        if: github.ref_type != 'tag'
        run: npm run package
        env:
          # Otherwise a pull request's Mac app is not even signed ad hoc, and cannot start. No secret is in reach.
          CSC_FOR_PULL_REQUEST: true
      - name: Build and sign
        if: github.ref_type == 'tag'
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WINDOWS_CERTIFICATE }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          # A secret that is not set arrives empty, and electron-builder would take that for a path.
          for name in CSC_LINK WIN_CSC_LINK; do [[ -n ${!name} ]] || unset "$name"; done
          npm run package
      - name: Install and smoke-test
        run: bash .ci/smoke-installers
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/Homeswarm-*
            release/latest*.yml

  # The tests that need none of the real programs. No release waits for them until they have passed here once.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx vitest run --retry 1

  # The npm tarball and a git URL, installed outside the checkout.
  headless:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run check-install

  # A draft: installed apps see the update once someone publishes it.
  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, installers, headless]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Add the other packages, the install scripts and the checksums
        run: node build/release.mjs release
      - name: Install from these files, with the Node that they carry
        run: |
          export HOME=$RUNNER_TEMP/user HOMESWARM_DISCOVERY=off
          HOMESWARM_RELEASE_URL=file://$PWD/release sh release/install.sh
          ~/.local/bin/homeswarm settings list
          ~/.local/bin/homeswarm stop
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes --notes-file release/INSTALL.md
        env:
          GH_TOKEN: ${{ github.token }}
