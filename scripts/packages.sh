# shellcheck shell=bash disable=SC2034
# The Debian packages that each command of ./dev needs, and how they are installed.

llvm=22 # Debian 12 and 13 both have it

# Without one of these, a part of assay is switched off, or some tests are left out.
part_packages=(libcurl4-openssl-dev libudev-dev libevdev-dev libiscsi-dev lowdown)
example_packages=(libsqlite3-0 zlib1g make perl libx11-dev sox xvfb)
light_rig_packages=(clang x11-utils qemu-system-arm firmware-microbit-micropython socat subversion
  openssl python3-aiosmtpd python3-junitparser python3-jsonschema libxml2-utils python3-cram
  umockdev meson autoconf automake libtool catch2 doctest-dev kyua atf-sh libatf-dev gdb strace valgrind)
browser_packages=(chromium chromium-driver python3-selenium)
slurm_packages=(slurmctld slurmd slurm-client munge iproute2)
heavy_rig_packages=(postgresql-15 wine wine64 gcc-mingw-w64-x86-64-win32
  g++-mingw-w64-x86-64-win32 texinfo doxygen tgt qemu-system-x86 busybox-static
  binutils-aarch64-linux-gnu cpio kmod openssh-client libwrap0 mmdebstrap man-db zsh curl "${browser_packages[@]}"
  "${slurm_packages[@]}")
optional_packages=(ccache "${part_packages[@]}" "${example_packages[@]}" "${light_rig_packages[@]}"
  "${heavy_rig_packages[@]}")

build_packages=(g++ cmake ninja-build pkgconf ccache libarchive-dev libcli11-dev libdw-dev libelf-dev libffi-dev
  libfmt-dev libpcre2-dev libseccomp-dev libsndfile1-dev libsqlite3-dev libtomlplusplus-dev libutf8proc-dev
  libyaml-dev nlohmann-json3-dev libpugixml-dev liblua5.4-dev libxxhash-dev "${part_packages[@]}")
package_packages=(dpkg-dev file patchelf)
unit_packages=(libgtest-dev libgmock-dev librapidcheck-dev)
test_packages=("${unit_packages[@]}" python3-pytest python3-pytest-xdist diffutils patch git time
  "${example_packages[@]}" "${light_rig_packages[@]}")
rig_packages=("${test_packages[@]}" "${package_packages[@]}" "${heavy_rig_packages[@]}")
clang_packages=("clang-$llvm" "libclang-rt-$llvm-dev" "lld-$llvm" "llvm-$llvm")
lint_packages=("clang-$llvm" "clang-format-$llvm" "clang-tidy-$llvm" shellcheck black mypy
  python3-selenium node-typescript mingw-w64-x86-64-dev libx11-dev catch2 doctest-dev "${unit_packages[@]}")
bench_packages=(python3 perl llvm-14-tools meson automake make kyua libatf-dev libgtest-dev python3-cram diffutils sox time
  gdb qemu-system-x86 kmod openssh-client libwrap0 python3-pytest "${browser_packages[@]}" "${slurm_packages[@]}")

# From conda-forge: the newest compilers and libraries.
current_packages=(gxx clangxx cmake ninja pkg-config fmt cli11 nlohmann_json pugixml tomlplusplus
  pcre2 libsqlite libutf8proc yaml libarchive libseccomp libsndfile elfutils libffi zlib zstd lua=5.4 xxhash)

# Prints the arguments that are no line of standard input.
all_but() {
  local lines name
  lines=$'\n'$(cat)$'\n'
  for name; do
    [[ $lines == *$'\n'"$name"$'\n'* ]] || echo "$name"
    lines+=$name$'\n'
  done
}

not_offered() { apt-cache madison "$@" 2>/dev/null | awk '{ print $1 }' | all_but "$@"; }
not_optional() { printf '%s\n' "${optional_packages[@]}" | all_but "$@"; }

# lacking BUILD-FOLDER PACKAGE...: but for those that this system was found not to offer.
lacking() {
  {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${@:2}" | sed -n 's/^installed //p' || true
    cat "$1/unavailable-packages" || true
  } 2>/dev/null | all_but "${@:2}"
}

install_packages() {
  local folder=$1 missing absent elevate=() updated=yes
  mapfile -t missing < <(lacking "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "sudo is missing; as root, run: apt-get install ${missing[*]}"
      [[ -z $(not_optional "${missing[@]}") ]] || exit 2
      say "going on without these, since they are optional"
      return
    fi
    elevate=(sudo)
  fi
  say "installing ${missing[*]}"
  # One unreachable source need not stop an install from the others.
  "${elevate[@]}" apt-get update -qq --error-on=any >&2 || {
    say "apt-get update failed; trying with the old lists"
    updated=
  }
  mapfile -t absent < <(not_offered "${missing[@]}")
  if ((${#absent[@]})); then
    say "this system does not offer ${absent[*]}"
    [[ -z $(not_optional "${absent[@]}") ]] || exit 2
    [[ -z $updated ]] || printf '%s\n' "${absent[@]}" >>"$folder/unavailable-packages"
    mapfile -t missing < <(printf '%s\n' "${absent[@]}" | all_but "${missing[@]}")
  fi
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
    --no-install-recommends -o Dpkg::Use-Pty=0 "${missing[@]}" </dev/null >>"$folder/install.log" || {
    tail -n 20 "$folder/install.log" >&2
    exit 2
  }
}

# need_in BUILD-FOLDER PACKAGE...
need_in() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "this is not Debian; make sure that you have your system's counterparts of: ${*:2}"
    return
  fi
  mkdir -p "$1"
  [[ -n $(lacking "$@") ]] || return 0
  # apt refuses a second install, and .ci/run has two commands going at once.
  {
    flock 9
    install_packages "$@" 9>&-
  } 9>"$1/install.lock"
}

# from_conda FOLDER PACKAGE...: programs that Debian lacks, or has only in an old version.
from_conda() {
  [[ ! -e $1/complete ]] || return 0
  command -v micromamba >/dev/null || {
    say "this needs micromamba, to install ${*:2} from conda-forge"
    exit 2
  }
  rm -rf "$1"
  micromamba create -y -q -p "$1" -c conda-forge "${@:2}" >&2
  touch "$1/complete"
}

# unpack FOLDER PACKAGE...: puts the files of Debian packages there, without installing them.
# A PACKAGE of dependency-of:X is the one that X stands for, and one of kit-of:X is that with the
# linux-* packages which it needs. They are for this machine, or for $unpack_for.
unpack() {
  [[ ! -d $1 ]] || return 0
  local folder=$1.new package packages=()
  rm -rf "$folder"
  mkdir -p "$folder/lists/partial"
  local apt=(-qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o APT::Sandbox::User=root)
  [[ -z ${unpack_for-} ]] || apt+=(-o "APT::Architecture=$unpack_for" -o "APT::Architectures=$unpack_for"
    -o Dir::State::status=/dev/null)
  apt-get "${apt[@]}" update >&2 || say "apt-get update failed; trying with what it got"
  needs_of() { apt-cache "${apt[@]:1}" depends "$1" | sed -n 's/^ *Depends: \(linux-.*\)/\1/p'; }
  for package in "${@:2}"; do
    case $package in
      dependency-of:*) packages+=("$(needs_of "${package#*:}")") ;;
      kit-of:*)
        packages+=("$(needs_of "${package#*:}")")
        mapfile -t -O "${#packages[@]}" packages < <(needs_of "${packages[-1]}")
        ;;
      *) packages+=("$package") ;;
    esac
  done
  (cd "$folder" && apt-get "${apt[@]}" download "${packages[@]}" >&2)
  for package in "$folder"/*.deb; do dpkg-deb -x "$package" "$folder/root"; done
  if [[ -d $folder/root/lib/modules && -z ${unpack_for-} ]]; then
    /sbin/depmod -b "$folder/root" "$(ls "$folder/root/lib/modules")"
  fi
  mv "$folder/root" "$1"
  rm -rf "$folder"
}

# unpack_targets BUILD-FOLDER: what guests and targets are made of. Installing these would change
# how this machine boots, and open it to logins.
unpack_targets() {
  unpack "$1/amd64-kernel" dependency-of:linux-image-amd64 kit-of:linux-headers-amd64
  unpack "$1/sshd" openssh-server
  unpack "$1/dropbear" dropbear-bin libtomcrypt1 libtommath1
}

# unpack_source FOLDER RELEASE PACKAGE: puts the upstream source of a Debian package there.
unpack_source() {
  [[ ! -d $1 ]] || return 0
  local folder=$1.new mirror
  rm -rf "$folder"
  mkdir -p "$folder/lists/partial" "$folder/root"
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p)
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" \
    >"$folder/sources.list"
  local apt=(-qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o APT::Sandbox::User=root
    -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  apt-get "${apt[@]}" update >&2
  (cd "$folder" && apt-get "${apt[@]}" source --download-only "$3" >&2)
  tar -xf "$folder"/*.orig.tar.?z -C "$folder/root" --strip-components 1
  mv "$folder/root" "$1"
  rm -rf "$folder"
}

# unpack_kernel_tools FOLDER: KUnit's parser with its logs, and kselftest's runner.
unpack_kernel_tools() {
  [[ ! -d $1 ]] || return 0
  unpack "$1.all" dependency-of:linux-source
  mkdir "$1.all/tools"
  xz -dc -T0 "$1".all/usr/src/linux-source-*.tar.xz |
    tar -x -C "$1.all/tools" --strip-components 3 --wildcards '*/tools/testing/kunit/*' \
      '*/tools/testing/selftests/kselftest/*' '*/tools/testing/selftests/run_kselftest.sh'
  mv "$1.all/tools" "$1"
  rm -rf "$1.all"
}
