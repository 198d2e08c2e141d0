name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # The rigs make mounts and namespaces, and some tests need an init that reaps orphans.
      options: --privileged --init
    env:
      ASSAY_CI: 1
      CCACHE_DIR: /var/cache/ccache
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y bzip2 ca-certificates git zstd
      - uses: actions/checkout@v5
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v5
        with:
          path: /var/cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
      - run: ./dev package
      - uses: actions/upload-artifact@v6
        with:
          name: assay
          path: |
            build/assay_*.deb
            build/assay-*.tar.gz
