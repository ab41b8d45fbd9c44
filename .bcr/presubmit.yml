bcr_test_module:
  module_path: e2e/smoke
  matrix:
    platform: [debian11, macos, macos_arm64, ubuntu2004, ubuntu2004_arm64, windows]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    smoke:
      name: Check models with the prebuilt tools
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets: ["//..."]
