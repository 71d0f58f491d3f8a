#!/usr/bin/env bash
# Installs what the tests need, then runs every check. Needs Python 3.14 and Node.js 26.
# On Debian it installs the servers and browsers too; elsewhere it names the missing ones.
set -euo pipefail
cd "$(dirname "$0")/.."

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
trap 'trap - INT; kill 0' INT # Steps in the background would outlive Ctrl-C.

have() { command -v "$1" >/dev/null; }

# Runs a command; shows all its output if it fails, and otherwise its last line.
step() {
  local name=$1 began=$SECONDS
  shift
  if "$@" >"$logs/$name" 2>&1; then
    echo "ok      $name ($((SECONDS - began)) s)  $(grep . "$logs/$name" | tail -n 1 | cut -c 1-100)"
  else
    cat "$logs/$name"
    echo "FAILED  $name ($((SECONDS - began)) s)"
    echo "$name" >>"$logs/failures"
  fi
}

stop_if_failed() {
  wait
  if [ -e "$logs/failures" ]; then
    echo "Failed: $(xargs <"$logs/failures")"
    exit 1
  fi
}

install_programs() {
  local missing=() root=()
  have git || missing+=(git)
  have redis-server || missing+=(redis-server)
  have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' || missing+=(postgresql)
  have "${TIRAI_TEST_CHROMIUM:-chromium}" || missing+=(chromium)
  have "${TIRAI_TEST_FIREFOX:-firefox}" || have firefox-esr || missing+=(firefox-esr)
  [ ${#missing[@]} = 0 ] && return
  have apt-get || { echo "Install these, and run this again: ${missing[*]}"; return 1; }
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -q &&
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qy --no-install-recommends "${missing[@]}"
}

install_python() {
  python3 scripts/environment.py &&
    .venv/bin/pip install -q uv &&
    .venv/bin/uv pip install -q -p .venv -e '.[train,test]'
}

in_extension() { (cd extension && "$@"); }

step programs install_programs &
step python install_python &
step node in_extension npm ci --no-audit --no-fund &
stop_if_failed

export PATH="$PWD/.venv/bin:$PATH" OMP_NUM_THREADS=1
unset PYTHONDONTWRITEBYTECODE # or each process that a test starts compiles every library anew
if [ -z "${TIRAI_CORPORA:-}" ]; then
  export TIRAI_CORPORA="$PWD/.corpora"
  if ! tirai corpora download >"$logs/corpora" 2>&1; then
    echo "skipped the tests on real comments: $(tail -n 1 "$logs/corpora")"
    unset TIRAI_CORPORA
  fi
fi

step mypy mypy &
step ruff ruff check
step format ruff format --check
step imports lint-imports
step extension-lint in_extension npm run lint
step dashboard-lint in_extension npx biome check --config-path=biome.json \
  "$PWD"/api/tirai_api/dashboard/static/*.{js,css}
step extension-build in_extension npm run build
step extension-manifest in_extension npm run lint:firefox
step extension-tests in_extension npm test &
step pytest pytest -q -ra --numprocesses auto --maxprocesses 4 --dist worksteal --durations 10
stop_if_failed
echo "All checks passed in $SECONDS s."
