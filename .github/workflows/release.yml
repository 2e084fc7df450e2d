name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        # Built on Debian 12, the command needs only glibc 2.35. The runner's own is newer.
        include:
          - { os: ubuntu-24.04, container: "rust:1-bookworm" }
          - { os: ubuntu-24.04-arm, container: "rust:1-bookworm" }
          - { os: macos-latest }
          - { os: windows-latest, extension: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
        if: ${{ !matrix.container }}
      - run: cargo build --release --locked
      - run: target/release/worley render mud --size 256 -o mud.png
      # An artifact's own zip would lose the permission to run.
      - run: >
          tar -czf worley.tar.gz LICENSE-APACHE LICENSE-MIT THIRD-PARTY.txt
          -C target/release worley${{ matrix.extension }}
      - uses: actions/upload-artifact@v4
        with:
          name: worley-${{ runner.os }}-${{ runner.arch }}
          path: worley.tar.gz

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: auto
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ runner.os }}-${{ runner.arch }}
          path: dist/*.whl

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build and run what the archive holds
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.tar.gz
          "$RUNNER_TEMP/venv/bin/worley" render mud --size 256 -o mud.png
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz

  packages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup update stable
      - run: cargo package --locked --workspace --exclude worley-python --exclude worley-wasm --exclude xtask
      - run: cargo xtask playground
      - run: cp target/package/*.crate dist && npm pack ./bindings/wasm --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
