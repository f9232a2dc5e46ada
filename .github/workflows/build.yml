# Tests and bundles on each system. A tag such as v0.2.0 also attaches the bundles to a release.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        task: [test, bundle]
        system: [windows, macos, ubuntu]
        include:
          # A Linux bundle needs a C library as new as the one it was built on, so it is built on Debian 12.
          - system: ubuntu
            container: python:3.11-bookworm
            display: xvfb-run -a -s "-screen 0 1600x1000x24 -noreset"
    runs-on: ${{ matrix.system }}-latest
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install what Qt and the smoke tests need on Linux
        if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 \
            libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 \
            libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 lua5.4 nodejs x11-utils xauth xdotool xvfb

      - name: Show Qt's offscreen platform the fonts of Windows
        if: runner.os == 'Windows'
        run: echo "QT_QPA_FONTDIR=$SYSTEMROOT\\Fonts" >>"$GITHUB_ENV"

      - name: Test
        if: matrix.task == 'test'
        env:
          # The runners come with some compilers and interpreters, but not with the engines that .ci/run installs.
          HITBOX_REQUIRE_ENGINES: "0"
        run: python run.py --test

      - name: Build the bundle
        if: matrix.task == 'bundle'
        run: python run.py --bundle

      - name: Smoke-test the bundle
        if: matrix.task == 'bundle'
        run: |
          python -m pip install --quiet -e ".[test]"
          archives=(dist/*)
          HITBOX_TEST_BUNDLE="${archives[0]}" ${{ matrix.display }} python -m pytest tests/bundle/test_smoke.py

      - if: matrix.task == 'bundle'
        uses: actions/upload-artifact@v6
        with:
          name: bundle-${{ matrix.system }}
          path: dist/*
          if-no-files-found: error
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: bundle-*
          merge-multiple: true

      - name: Check that the tag is the bundles' version
        run: ls hitbox-editor-"${TAG#v}"-*

      - name: Attach the bundles
        run: |
          gh release view "$TAG" >/dev/null 2>&1 || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" hitbox-editor-* --clobber
