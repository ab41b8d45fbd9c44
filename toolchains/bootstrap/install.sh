# shellcheck shell=bash
# Installs the pinned Bazel for bazelw, which sets `checkout` and `state`. Runs on Bash 3.2, which macOS has.
# shellcheck disable=SC2154

# Each has an rc file of its own, used only when it is set: Bazel 9.0.0 crashes on inheriting one that is not.
REPO_ENV=(RULES_FORMAL_APALACHE_JAR RULES_FORMAL_PROFILE RULES_FORMAL_MIRROR RULES_FORMAL_TOOLS_DIR)

die() {
  echo "bazelw: $*" >&2
  exit 2 # Bazel's own code for a bad command line or environment
}

# Prints "file sha256 source..." for each of Bazel's files in profile $1. The sources are URLs or a conda package.
# The pins are flat objects of plain strings, so splitting at braces and quotes reads them.
bazel_pins() {
  tr -d ' \t\r\n' <"$checkout/toolchains/pins.json" | tr '}' '\n' |
    awk -v profile="$1" -v platform="$(host_platform)" '
      function field(name, rest) {
        if (!match($0, "\"" name "\":(\"[^\"]*\"|\\[[^]]*\\])")) return ""
        rest = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
        gsub(/","/, " ", rest)
        gsub(/"|\[|\]/, "", rest)
        return rest
      }
      /"defaults":/ { version = field("bazel") }
      field("tool") == "bazel" && field("version") == version &&
        field("profile") == profile && field("platform") == platform {
        print field("file"), field("sha256"), field("urls") field("conda")
      }'
}

host_platform() {
  uname -sm | tr 'A-Z ' 'a-z-' | sed 's/darwin/macos/; s/arm64/aarch64/'
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c1-64
}

# Fails unless file $1, which came from $3, has the hash $2.
verify() {
  local actual
  actual=$(sha256 <"$1")
  [[ $actual == "$2" ]] || die "$3 has SHA-256 $actual, but the pin is $2"
}

in_mirror() {
  [[ -n ${RULES_FORMAL_MIRROR:-} && -f $RULES_FORMAL_MIRROR/$1 ]]
}

# Sets `installation` to a directory with `bazel` and `startup-options` for profile $1, or else sets `unreachable`.
ensure_installed() {
  local profile=$1 pins upstream key published variable
  unreachable=
  [[ -z ${RULES_FORMAL_MIRROR:-} || -d $RULES_FORMAL_MIRROR ]] ||
    die "RULES_FORMAL_MIRROR is $RULES_FORMAL_MIRROR, which is not a directory"
  upstream=$(bazel_pins upstream)
  pins=$(bazel_pins "$profile")
  key=$({ echo "$upstream$pins" && grep ^bazel_dep "$checkout/MODULE.bazel" && cat "$checkout"/toolchains/bootstrap/*.sh; } | sha256)
  published=$state/bazel/$profile-${key:0:16}

  if [[ ! -e $published/startup-options ]]; then
    if in_mirror "${upstream%% *}"; then pins=$upstream; fi
    [[ -n $pins ]] || die "toolchains/pins.json has no Bazel for $(host_platform) in the $profile profile." \
      "Install Bazel yourself: the rules do not need bazelw."
    mkdir -p "$state/bazel" || die "cannot write to $state: set RULES_FORMAL_CACHE to another directory"
    if [[ -t 2 ]]; then echo "bazelw: installing Bazel in $state" >&2; fi
    # Each caller installs into a directory of its own and the first to finish publishes it by a link, so there is no
    # lock to wait for or to leave behind.
    installation=$(mktemp -d "$published.XXXXXX")
    trap 'rm -rf "$installation"' EXIT
    echo "--bazelrc=$installation/bazelrc" >"$installation/startup-options"
    echo "# Written by bazelw for the $profile profile." >"$installation/bazelrc"
    for variable in "${REPO_ENV[@]}"; do echo "common --repo_env=$variable" >"$installation/$variable.bazelrc"; done
    if [[ $pins == "$upstream" ]]; then install_release "$pins"; else install_conda "$pins"; fi
    if [[ $profile == packages ]]; then
      # shellcheck source=toolchains/bootstrap/registry.sh
      source "$checkout/toolchains/bootstrap/registry.sh"
      write_registry
    fi
    if [[ -L $published && ! -e $published ]]; then rm -f "$published"; fi
    if [[ -n $unreachable ]] || ! ln -sn "$installation" "$published" 2>/dev/null; then rm -rf "$installation"; fi
    trap - EXIT
  fi
  installation=$published
}

install_release() {
  local file hash urls url source=
  read -r file hash urls <<<"$1"
  if in_mirror "$file"; then
    source=$RULES_FORMAL_MIRROR/$file
    cp "$source" "$installation/bazel"
  else
    command -v curl >/dev/null || die "curl is needed to download Bazel: install it, or put $file in RULES_FORMAL_MIRROR"
    for url in $urls; do
      if curl --fail --silent --show-error --location --connect-timeout 10 --speed-limit 1000 --speed-time 30 \
        --output "$installation/bazel" "$url" 2>"$installation/curl.log"; then
        source=$url
        break
      fi
    done
    if [[ -z $source ]]; then
      unreachable="$url ($(head -n 1 "$installation/curl.log"))"
      return
    fi
  fi
  verify "$installation/bazel" "$hash" "$source"
  chmod +x "$installation/bazel"
}

install_conda() {
  local prefix=$installation/conda packages=$installation/packages file hash spec path base missing=() files=()
  command -v micromamba >/dev/null || die "the packages profile installs Bazel with micromamba, which is not on PATH." \
    "Install it, or fill RULES_FORMAL_MIRROR with \`formal toolchain restore\`."
  mkdir "$packages"
  while read -r file hash spec; do in_mirror "$file" || missing+=("$spec"); done <<<"$1"
  if ((${#missing[@]})); then
    micromamba_create "$packages/unused" --download-only --no-deps --override-channels --channel conda-forge "${missing[@]}"
  fi
  while read -r file hash spec; do
    if in_mirror "$file"; then path=$RULES_FORMAL_MIRROR/$file; else path=$(find "$packages" -name "$file"); fi
    [[ -f $path ]] || die "micromamba did not download $file"
    verify "$path" "$hash" "$path"
    files+=("$path")
  done <<<"$1"
  micromamba_create "$prefix" --offline "${files[@]}"
  rm -rf "$packages"

  # conda-forge's `bazel` is a script that forces --batch. The helper programs of its install base find their
  # libraries by a relative path, so Bazel must not unpack one elsewhere; and it distrusts files that are not dated
  # far ahead.
  ln -s conda/bin/bazel-real "$installation/bazel"
  base=$(dirname "$prefix"/share/bazel/install/*/A-server.jar)
  find "$base" -type f -exec touch -d '+30 years' {} +
  ln -s "$base" "$installation/install-base"
  printf '%s\n' "--install_base=$base" "--server_javabase=$prefix/lib/jvm" >>"$installation/startup-options"
}

micromamba_create() {
  local log=$installation/micromamba.log
  CONDA_PKGS_DIRS=$installation/packages micromamba create --yes --prefix "$@" </dev/null >"$log" 2>&1 ||
    die "micromamba could not install Bazel. Check its access to conda-forge, or set RULES_FORMAL_MIRROR."$'\n'"$(tail -n 20 "$log")"
}
