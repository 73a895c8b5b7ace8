#!/usr/bin/env bash
# Checks the Minecraft bots and their pack, on a real server with the real service.
set -euo pipefail
BOTCHAT_BINARY=$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export BOTCHAT_BINARY BOTCHAT_MODEL_CACHE=${BOTCHAT_MODEL_CACHE:-$scratch/models}

npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
npx eslint .
npx prettier --print-width 140 --check src test
npx tsc
node --test --test-concurrency=1 --test-reporter=spec test/*.test.js
