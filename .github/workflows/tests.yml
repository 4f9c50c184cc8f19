name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # This image comes with Chromium, which Ubuntu's apt does not have.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Pinned, since each new Clippy brings warnings of its own.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/mdbook-slicegrow
            ~/.cache/go-toolchains
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('.ci/tools.sh', 'scripts/install-go') }}
      # Chromium's sandbox needs user namespaces, which Ubuntu restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run
