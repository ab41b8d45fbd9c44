# The makers' own downloads, on the systems that users have. docs/support.md says what has been run.
name: CI

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  RULES_FORMAL_PROFILE: upstream
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  every-test:
    # Later images forbid the user namespaces that the sandbox tests need.
    runs-on: ubuntu-22.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap locales
      - name: Fetch the pinned checkers that some tests take by path
        run: |
          jars=$RUNNER_TEMP/jars
          cargo run --locked --manifest-path tools/Cargo.toml --package formal -- toolchain restore \
            --tool tlc@1.8.0 --tool community_modules --tool apalache --directory "$jars"
          unzip -j "$jars"/apalache-*.zip '*/lib/apalache.jar' -d "$jars"
          {
            echo "RULES_FORMAL_APALACHE_JAR=$jars/apalache.jar"
            echo RULES_FORMAL_TEST_COMMUNITY_MODULES="$(ls "$jars"/CommunityModules-*.jar)"
            echo RULES_FORMAL_TEST_TLC_1_8="$(ls "$jars"/tla2tools-1.8.0-*.jar)"
          } >>"$GITHUB_ENV"
      - run: tools/test-all

  systems:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        bazel: [7.7.1, 8.x, 9.x]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
      # Git's Bash would rewrite labels as paths.
      MSYS2_ARG_CONV_EXCL: "*"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build our tools, which Bazel cannot do on Windows
        if: runner.os == 'Windows'
        run: |
          cargo build --locked --manifest-path tools/Cargo.toml
          echo "RULES_FORMAL_TOOLS_DIR=$(cygpath --mixed "$PWD/tools/target/debug")" >>"$GITHUB_ENV"
      - name: The smoke module
        working-directory: e2e/smoke
        run: bazelisk test --test_output=errors //...
      - name: Processes, paths and runfiles
        if: matrix.bazel == '9.x'
        run: cargo test --locked --manifest-path tools/Cargo.toml --package system
      - name: Apalache and P
        if: matrix.bazel == '9.x'
        run: bazelisk test //examples/apalache/... //examples/p/...
      - name: Dafny, which has no Z3 for Linux on Arm
        if: matrix.bazel == '9.x' && matrix.system != 'ubuntu-24.04-arm'
        run: bazelisk test //examples/dafny/ledger/...

  every-pin:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Download each maker's file, and check its hash
        run: |
          jq -r '[.artifacts[] | select(.profile == "upstream") | "--tool=\(.tool)@\(.version)"] | unique[]' toolchains/pins.json |
            xargs cargo run --locked --manifest-path tools/Cargo.toml --package formal -- \
              toolchain restore --platform all --directory "$RUNNER_TEMP/mirror"
