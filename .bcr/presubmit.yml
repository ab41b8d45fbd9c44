bcr_test_module:
  module_path: e2e/smoke
  matrix:
    platform: [ubuntu2004]
    bazel: [8.x, 9.x]
  tasks:
    smoke:
      name: Check models with the prebuilt tools
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets: ["//..."]
