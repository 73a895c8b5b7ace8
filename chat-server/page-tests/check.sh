#!/usr/bin/env bash
# Lints and type-checks the playground's page, then drives it in Chromium.
set -euo pipefail
binary=$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")
cd "$(dirname "$0")"

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-liberation)
command -v node >/dev/null || missing+=(nodejs)
command -v npm >/dev/null || missing+=(npm)
if ((${#missing[@]})); then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
fi
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --ignore-scripts

(cd .. && page-tests/node_modules/.bin/eslint --config page-tests/eslint.config.js page page-tests/*.js)
node_modules/.bin/tsc
BOTCHAT_BINARY=$binary node --test --test-concurrency=1 ./*.test.js
