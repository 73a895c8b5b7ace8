#!/usr/bin/env bash
# Checks the clients, their examples and the guide against the real service.
set -euo pipefail
binary=$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")
cd "$(dirname "$0")"
root=$(realpath ../..)
gson=/usr/share/java/gson.jar
venv=$root/target/clients-venv
scratch=$(mktemp -d)
service=

clean_up() {
    if [[ -n $service ]]; then
        kill "$service" 2>/dev/null || true
        wait "$service" || true
    fi
    rm -rf "$scratch"
}
trap clean_up EXIT

missing=()
[[ -f $gson ]] || missing+=(libgoogle-gson-java)
javac --release 17 --version &>/dev/null || missing+=(default-jdk-headless)
python3 -c 'import ensurepip' &>/dev/null || missing+=(python3-venv)
if ((${#missing[@]})); then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
fi
if ! { "$venv/bin/ruff" --version && "$venv/bin/mypy" --version; } &>/dev/null; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check ruff==0.8.4 mypy==1.14.0
fi

# The backticks are Markdown's.
# shellcheck disable=SC2016
excerpt=$(sed -n '/^```java$/,/^```$/{/^```/!p}' "$root/docs/integrating.md")
if [[ -z $excerpt || $(<java/src/example/java/GameLoop.java) != *"$excerpt"* ]]; then
    echo "The Java block in docs/integrating.md is not an excerpt of GameLoop.java" >&2
    exit 1
fi

export BOTCHAT_MODEL_CACHE=${BOTCHAT_MODEL_CACHE:-$scratch/models}
classes=$scratch/classes:$gson
mapfile -t sources < <(find java/src -name '*.java')
javac --release 17 -encoding UTF-8 -Xlint:all -Xdoclint:all,-missing -Werror \
    -cp "$gson" -d "$scratch/classes" "${sources[@]}"
java -cp "$classes" botchat.Tests "$binary" "$scratch"

export BOTCHAT_TOKEN=a-token-only-for-examples
mkfifo "$scratch/output"
RUST_LOG=warn "$binary" serve --listen 127.0.0.1:0 --store "$scratch/examples.sqlite" >"$scratch/output" &
service=$!
exec 3<"$scratch/output"
read -r -t 300 ready <&3
address=${ready#Listening on }

java -cp "$classes" GameLoop "$address" | grep 'b1 says: .*45'

"$venv/bin/ruff" check --no-cache python
"$venv/bin/ruff" format --no-cache --check --line-length 120 python
"$venv/bin/mypy" --strict --cache-dir "$scratch/mypy" python
python3 python/example.py "$address" | grep 'b1 says: .*45'
