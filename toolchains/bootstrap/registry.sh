# shellcheck shell=bash
# Stands in for the Bazel Central Registry in the packages profile. Bazel will not start without the modules that its
# built-in tools name, though our rules load only `platforms`, of which Bazel carries a copy.
# shellcheck disable=SC2154

write_registry() {
  local registry=$installation/registry base=$installation/install-base name version url
  if [[ ! -e $base ]]; then
    (cd / && "$installation/bazel" --ignore_all_rc_files --batch "--install_base=$base" \
      "--output_user_root=$installation/unpack" version) >"$installation/unpack.log" 2>&1 ||
      die "Bazel does not start:"$'\n'"$(tail -n 20 "$installation/unpack.log")"
  fi

  mkdir -p "$registry/sources"
  echo '{"module_base_path": "sources"}' >"$registry/bazel_registry.json"
  cp -R "$base/platforms" "$registry/sources/"
  chmod -R u+w "$registry/sources"
  sed -n 's/^bazel_dep(name = "\([^"]*\)", version = "\([^"]*\)".*/\1 \2/p' "$base/embedded_tools/MODULE.bazel" \
    "$checkout/MODULE.bazel" | while read -r name version; do write_module "$name" "$version"; done

  mkdir -p "$registry/sources/rules_license/rules" "$registry/sources/rules_shell/shell"
  touch "$registry/sources/rules_license/rules/BUILD" "$registry/sources/rules_shell/shell/BUILD"
  printf 'def license(name, **_):\n    native.filegroup(name = name)\n' >"$registry/sources/rules_license/rules/license.bzl"
  printf 'def sh_binary(name, srcs, **_):\n    native.filegroup(name = name, srcs = srcs)\n' \
    >"$registry/sources/rules_shell/shell/sh_binary.bzl"

  write_coverage_tools "$registry/coverage"

  url=$(printf 'file://%s' "$registry" | sed 's/%/%25/g; s/ /%20/g; s/#/%23/g; s/["'"'"'\\]/\\&/g')
  # A lock file would record these stand-ins in the user's workspace.
  printf 'common %s\n' "--registry=$url" --lockfile_mode=off >>"$installation/bazelrc"
}

# Bazel downloads the program that joins coverage reports. LCOV files can also just follow one another.
write_coverage_tools() {
  mkdir "$1"
  touch "$1/REPO.bazel"
  printf 'genrule(name = "%s", srcs = ["join.sh"], outs = ["%s.sh"], cmd = "cp $< $@", executable = True, visibility = ["//visibility:public"])\n' \
    coverage_report_generator report lcov_merger merger >"$1/BUILD.bazel"
  cat >"$1/join.sh" <<'SCRIPT'
#!/bin/bash
set -eu
for flag; do
  case $flag in
    --reports_file=*) reports=${flag#*=} ;;
    --output_file=*) output=${flag#*=} ;;
  esac
done
while read -r report || [[ -n $report ]]; do cat "$report"; done <"$reports" >"$output"
SCRIPT
  chmod +x "$1/join.sh"
  printf 'coverage --override_repository=bazel_tools+remote_coverage_tools_extension+remote_coverage_tools=%s\n' \
    "$(printf %s "$1" | sed 's/[ #"'"'"'\\]/\\&/g')" >>"$installation/bazelrc"
}

write_module() {
  local entry=$registry/modules/$1/$2 source=$registry/sources/$1
  mkdir -p "$entry" "$source"
  echo "{\"type\": \"local_path\", \"path\": \"$1\"}" >"$entry/source.json"
  echo "module(name = \"$1\", version = \"$2\")" >"$entry/MODULE.bazel"
  if [[ $1 == platforms ]]; then
    grep '^bazel_dep(name = "rules_license"' "$base/embedded_tools/MODULE.bazel" >>"$entry/MODULE.bazel"
    echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' >>"$entry/MODULE.bazel"
  fi
  cp "$entry/MODULE.bazel" "$source/"
}
