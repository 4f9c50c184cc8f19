# Publishes the book on GitHub Pages. Written by `mdbook-slicegrow install`, and yours to edit.
# It needs one setting: in Settings > Pages, set Source to "GitHub Actions".
name: Publish the book

on:
  push:
    branches:
      - @@BRANCH@@
  workflow_dispatch:

# Edit these to upgrade. PLUGIN_REV is a commit or a tag.
env:
  PINNED_MDBOOK: @@MDBOOK@@
  PLUGIN_URL: @@URL@@
  PLUGIN_REV: @@REV@@

permissions: {}

# A deployment that has begun is left to finish.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read # configure-pages asks for the site's address
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v6
      # A cache key is short and has no commas, so it holds a digest of the pins.
      - name: Locate the tools
        id: pins
        run: |
          digest=$(printf '%s\n' "$PINNED_MDBOOK" "$PLUGIN_URL" "$PLUGIN_REV" | sha256sum)
          echo "digest=${digest%% *}" >> "$GITHUB_OUTPUT"
          echo "$HOME/book-tools/bin" >> "$GITHUB_PATH"
      - id: cache
        uses: actions/cache@v6
        with:
          path: ~/book-tools
          key: book-tools-${{ runner.os }}-${{ runner.arch }}-${{ steps.pins.outputs.digest }}
      - name: Install mdBook and mdbook-slicegrow
        if: steps.cache.outputs.cache-hit != 'true'
        # Outside the checkout, whose rust-toolchain.toml might name an older Rust.
        working-directory: ${{ runner.temp }}
        run: |
          cargo install --locked --root ~/book-tools --version "$PINNED_MDBOOK" mdbook
          rustup target add wasm32-unknown-unknown
          cargo install --locked --root ~/book-tools --features playground --git "$PLUGIN_URL" --rev "$PLUGIN_REV" mdbook-slicegrow
      - name: Build the book
        working-directory: @@BOOK@@
        env:
          # The 404 page is served at any depth, so its links need the site's path.
          MDBOOK_OUTPUT__HTML__SITE_URL: ${{ steps.pages.outputs.base_path }}/
        run: mdbook build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: @@SITE@@

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
