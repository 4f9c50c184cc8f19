# shellcheck shell=bash
# What the checks share. Each need_ function installs a tool if it is missing.

tools=$HOME/.cache/mdbook-slicegrow

fail() {
  echo "error: $*" >&2
  exit 1
}

# Puts this version of mdBook first on PATH.
need_mdbook() {
  local root=$tools/mdbook-$1
  if [[ ! -x $root/bin/mdbook ]]; then
    # The books are small, so optimising would cost more time than it saves.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --locked mdbook --version "$1" --root "$root"
  fi
  PATH=$root/bin:$PATH
}

# Puts this version of mdbook-gettext and mdbook-xgettext first on PATH.
need_i18n_helpers() {
  local root=$tools/mdbook-i18n-helpers-$1
  if [[ ! -x $root/bin/mdbook-gettext ]]; then
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --locked mdbook-i18n-helpers --version "$1" --root "$root"
  fi
  PATH=$root/bin:$PATH
}

# Puts this release of Rust first on PATH.
need_rust() {
  local root=$tools/rust-$1
  if [[ ! -x $root/bin/cargo ]]; then
    rm -rf "$root"
    micromamba create --quiet --yes --prefix "$root" --channel conda-forge "rust=$1"
  fi
  PATH=$root/bin:$PATH
}

need_linters() {
  local root=$tools/linters
  if [[ ! -x $root/bin/actionlint || ! -x $root/bin/shellcheck ]]; then
    rm -rf "$root"
    micromamba create --quiet --yes --prefix "$root" --channel conda-forge actionlint shellcheck
  fi
  PATH=$root/bin:$PATH
}

need_node_tools() {
  [[ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ]] || npm ci --silent --prefix tests/browser
}

# Installs those of these Debian packages that are missing.
need_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

need_browser() {
  command -v chromium > /dev/null || need_packages chromium
  need_packages fonts-noto-cjk
}

# Installs Chromium, Firefox and WebKit, each with its WebDriver server. Debian has no package of Firefox's.
need_all_browsers() {
  local root=$tools/geckodriver
  need_browser
  need_packages chromium-driver firefox-esr webkit2gtk-driver xvfb xauth poppler-utils
  if [[ ! -x $root/bin/geckodriver ]]; then
    rm -rf "$root"
    micromamba create --quiet --yes --prefix "$root" --channel conda-forge geckodriver
  fi
  PATH=$PATH:$root/bin
}

# Runs mdBook and fails on a warning too: 0.4 only warns of a missing plugin, and builds without it.
strict_mdbook() {
  local log
  log=$(mdbook "$@" 2>&1) || fail "mdbook $* failed:"$'\n'"$log"
  if grep -Eq '^(warning|error)|\b(WARN|ERROR)\b' <<< "$log"; then
    fail "mdbook $* warned:"$'\n'"$log"
  fi
}

# has FILE REGEX, lacks FILE REGEX
has() {
  grep -Eq -- "$2" "$1" || fail "$1 does not match $2"
}

lacks() {
  [[ -f $1 ]] || fail "there is no $1"
  if grep -Eq -- "$2" "$1"; then fail "$1 matches $2"; fi
}
