#!/usr/bin/env bash
# Writes everything that follows from the Rust message types: docs/api/, and the TypeScript and Python types.
# With --check, it writes nothing, and fails if one of those files is out of date.
set -euo pipefail
binary=$(realpath -e "${1:?usage: generate.sh BOTCHAT_BINARY [--check]}")
mode=${2:-}
cd "$(dirname "$0")"
tools=$(realpath ../..)/target/clients-venv/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$tools/pip" --version &>/dev/null || python3 -m venv --clear "${tools%/bin}"
"$tools/pip" install --quiet --disable-pip-version-check --requirement requirements.txt
(cd javascript && npm ci --silent)

note="Written by chat-server/clients/generate.sh. Change the Rust types, and run it again."
"$binary" schema openapi >"$scratch/openapi.json"
"$binary" schema messages >"$scratch/messages.json"
python3 client_schema.py typescript <"$scratch/messages.json" |
    javascript/node_modules/.bin/json2ts --bannerComment "// $note" --no-additionalProperties >"$scratch/messages.d.ts"
python3 client_schema.py python <"$scratch/messages.json" >"$scratch/client.json"
"$tools/datamodel-codegen" --input "$scratch/client.json" --input-file-type jsonschema --output "$scratch/messages.py" \
    --output-model-type typing.TypedDict --target-python-version 3.11 --custom-file-header "# $note" \
    --use-generic-container-types --use-schema-description --no-use-closed-typed-dict \
    --disable-future-imports --strict-nullable --formatters builtin --disable-warnings
"$tools/ruff" check --quiet --no-cache --config ruff.toml --fix-only "$scratch/messages.py"
"$tools/ruff" format --quiet --no-cache --config ruff.toml "$scratch/messages.py"

for file in ../../docs/api/{openapi,messages}.json javascript/types/messages.d.ts python/botchat/messages.py; do
    if [[ $mode != --check ]]; then
        cp "$scratch/${file##*/}" "$file"
    elif ! diff --unified "$file" "$scratch/${file##*/}"; then
        echo "${file##*/} is out of date; run chat-server/clients/generate.sh $binary" >&2
        exit 1
    fi
done
