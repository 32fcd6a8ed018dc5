# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that each job needs.

BUILD_PACKAGES=(ccache cmake device-tree-compiler g++ libboost-context-dev libcapstone-dev libdynarmic-dev libcli11-dev
  libdeflate-dev libdw-dev libedit-dev libfdt-dev libgtest-dev libpcap-dev libspdlog-dev libxxhash-dev make
  ninja-build nlohmann-json3-dev pkgconf python3 zlib1g-dev)
TEST_PACKAGES=(dosfstools gcc-arm-linux-gnueabihf gdb iproute2 mtools tshark
  gcc-aarch64-linux-gnu gdb-multiarch libc6-dev-arm64-cross libc6-dev-armhf-cross u-boot-tools chromium-driver python3-selenium)
LINT_PACKAGES=(clang-22 clang-format-22 clang-tidy-22 flake8 git mypy python3-selenium shellcheck)

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

# On Debian 12, installs those that are missing. Elsewhere it can only list them.
need_packages() {
  if ! is_debian_12; then
    echo "This needs your system's equivalents of these Debian 12 packages: $*" >&2
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update >&2 && "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
