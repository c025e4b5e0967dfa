name: Release archives

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest C library that it will be run with.
          - { system: ubuntu-22.04, name: linux-x86_64, flags: "" }
          # So that a designer needs no Visual C++ runtime.
          - { system: windows-2025, name: windows-x86_64, flags: "-C target-feature=+crt-static" }
          - { system: macos-15, name: macos-arm64, flags: "" }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      FOLDER: quarterstep-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo install --locked --path . --no-track --root "$FOLDER"
      - name: Check that it makes the known takes
        run: |
          while read -r name hash; do
            "$FOLDER/bin/quarterstep" run "$name" | grep "$hash"
          done <crates/checks/tests/hashes.txt
      - run: cp -r README.md docs "$FOLDER"
      - if: runner.os == 'Windows'
        run: 7z a "$FOLDER.zip" "$FOLDER"
      - if: runner.os != 'Windows'
        run: tar -czf "$FOLDER.tar.gz" "$FOLDER"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.FOLDER }}
          path: ${{ env.FOLDER }}.*
