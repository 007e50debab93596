# Tests on three systems, and for a tag such as `v0.2.0` drafts a release. See `docs/releasing.md`.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --no-fail-fast

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag names this version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install the tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-gnu,wasm32-unknown-unknown
          sudo .ci/packages gcc-mingw-w64-x86-64-win32 python3-venv
          cargo install --locked mdbook@0.5.2
      - run: packaging/build
      - name: Package the VS Code extension
        working-directory: editors/vscode
        run: npm install && npm run package
      - name: Attach them to the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          python3 -m zipfile --create target/dist/paperstage-site.zip target/dist/site
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes \
            target/dist/paperstage-* editors/vscode/*.vsix
