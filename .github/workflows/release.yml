name: Release

on:
  push:
    tags: ['v*']

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # musl, so that the binary runs whatever the distribution's C library is.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install a C compiler for musl, which the allocator needs
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build
        run: |
          rustup target add "$TARGET" wasm32-unknown-unknown
          cargo install --locked --features playground --path . --target "$TARGET" --root target/staged
      - name: Check that the binary runs and that its version is the tag
        run: |
          read -r _ version _ < <(target/staged/bin/mdbook-slicegrow --version)
          echo "binary: v$version, tag: $GITHUB_REF_NAME"
          test "v$version" = "$GITHUB_REF_NAME"
      - name: Pack
        run: |
          cp README.md LICENSE-* target/staged/bin
          scripts/notices "$TARGET" > target/staged/bin/THIRD-PARTY-NOTICES.txt
          mkdir target/archives
          cd target/staged/bin
          archive=../../archives/mdbook-slicegrow-$GITHUB_REF_NAME-$TARGET
          if [[ $RUNNER_OS == Windows ]]; then 7z a "$archive.zip" -- *; else tar -czf "$archive.tar.gz" -- *; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/archives

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum mdbook-slicegrow-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes mdbook-slicegrow-* SHA256SUMS
