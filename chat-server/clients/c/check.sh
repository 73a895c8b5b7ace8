#!/usr/bin/env bash
# Builds C++ hosts on the static and the shared library, and runs them under the address and leak checkers.
set -euo pipefail
libraries=$(dirname "$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if ! command -v g++ >/dev/null; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends g++
fi

# The backticks are Markdown's.
# shellcheck disable=SC2016
excerpt=$(sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$here/../../../docs/embedding.md")
if [[ -z $excerpt || $(<"$here/example.cpp") != *"$excerpt"* ]]; then
    echo "The C++ block in docs/embedding.md is not an excerpt of example.cpp"
    exit 1
fi

strict=(-Wall -Wextra -Wpedantic -Werror)
compile=(g++ -std=c++17 "${strict[@]}" -g -fsanitize=address -I "$here")
export ASAN_OPTIONS=detect_leaks=1
gcc -std=c99 "${strict[@]}" -fsyntax-only "$here/botchat.h"
"${compile[@]}" "$here/example.cpp" -L "$libraries" -lbotchat_c -Wl,-rpath,"$libraries" -o example
./example | grep 'My Mining level is 45.' | grep '"key":"p1/tobrik/trade/1@main-'
"${compile[@]}" "$here/tests/host.cpp" "$libraries/libbotchat_c.a" -lpthread -ldl -lm -o host
./host
