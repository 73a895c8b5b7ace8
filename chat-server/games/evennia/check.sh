#!/usr/bin/env bash
# Installs the drop-in as docs/evennia.md says, and plays a new Evennia game with it over telnet.
set -euo pipefail
binary=$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")
cd "$(dirname "$0")"
root=$(realpath ../../..)
venv=$root/target/evennia-venv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! python3 -c 'import ensurepip' &>/dev/null; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends python3-venv
fi
[[ -x $venv/bin/pip ]] || python3 -m venv --clear "$venv"
export PATH=$venv/bin:$PATH PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --no-compile --requirement tests/requirements.txt
(cd "$root" && grep '^pip install ' docs/evennia.md | bash -e)

ruff check --no-cache
ruff format --no-cache --check
mypy --strict --cache-dir "$scratch/mypy" evennia_botchat

export BOTCHAT_MODEL_CACHE=${BOTCHAT_MODEL_CACHE:-$scratch/models}
"$binary" check --pack pack
pytest -p no:cacheprovider --basetemp "$scratch/tests" --botchat "$binary" tests
