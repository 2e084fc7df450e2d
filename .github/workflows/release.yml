name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked
      - run: target/release/worley render mud --size 256 -o mud.png
      - run: cp LICENSE-APACHE LICENSE-MIT THIRD-PARTY.txt target/release
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: worley-${{ matrix.os }}
          path: |
            target/release/worley
            target/release/worley.exe
            target/release/LICENSE-*
            target/release/THIRD-PARTY.txt
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: auto
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  packages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: cargo package --locked --workspace --exclude worley-python --exclude worley-wasm --exclude xtask
      - run: cargo xtask playground
      - run: cp target/package/*.crate dist && npm pack ./bindings/wasm --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
