#!/usr/bin/env bash
# Checks the Java, Python and JavaScript clients, and the manual's examples, against the real service.
set -euo pipefail
BINARY=$(realpath -e "${1:?usage: check.sh BOTCHAT_BINARY}")
cd "$(dirname "$0")"
root=$(realpath ../..)
gson=/usr/share/java/gson.jar
tools=$root/target/clients-venv/bin
scratch=$(mktemp -d)
service=
export BINARY BOTCHAT_TOKEN=a-token-only-for-tests BOTCHAT_MODEL_CACHE=${BOTCHAT_MODEL_CACHE:-$scratch/models}

clean_up() {
    [[ -z $service ]] || kill "$service" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}

install_tools() {
    local missing=() as_root=()
    [[ -f $gson ]] || missing+=(libgoogle-gson-java)
    javac --release 17 --version &>/dev/null || missing+=(default-jdk-headless)
    python3 -c 'import ensurepip' &>/dev/null || missing+=(python3-venv)
    if ((${#missing[@]})); then
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
    fi
}

# This one is for the examples and each language's own tests. The table of cases starts and kills others.
start_service() {
    mkfifo "$scratch/output"
    RUST_LOG=warn "$BINARY" serve --listen 127.0.0.1:0 --store "$scratch/memory.sqlite" --pack cases/pack >"$scratch/output" &
    service=$!
    exec 3<"$scratch/output"
    read -r -t 300 ready <&3
    export BOTCHAT_ADDRESS=${ready#Listening on }
}

# Prints the code in one language's blocks on the clients' page.
code_in() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/clients.md"
}

gives_the_answer() {
    "$@" | grep 'b1 says: .*45'
}

pytest() {
    "$tools/pytest" --quiet -p no:cacheprovider --tb=short "$@"
}

check_java() {
    local classes=$scratch/classes:$gson excerpt sources
    excerpt=$(code_in java)
    if [[ -z $excerpt || $(<java/src/example/java/GameLoop.java) != *"$excerpt"* ]]; then
        echo "The Java block in docs/clients.md is not an excerpt of GameLoop.java"
        return 1
    fi
    mapfile -t sources < <(find java/src cases/drivers -name '*.java')
    javac --release 17 -encoding UTF-8 -Xlint:all -Xdoclint:all,-missing -Werror -cp "$gson" -d "$scratch/classes" "${sources[@]}"
    java -cp "$classes" botchat.Tests "$BOTCHAT_ADDRESS"
    gives_the_answer java -cp "$classes" GameLoop "$BOTCHAT_ADDRESS"
    DRIVER="java -cp '$classes' Driver" pytest cases
}

check_python() {
    "$tools/ruff" check --no-cache python cases client_schema.py
    "$tools/ruff" format --no-cache --check python cases client_schema.py
    "$tools/mypy" --strict --cache-dir "$scratch/mypy" python/botchat python/example.py
    gives_the_answer python3 python/example.py "$BOTCHAT_ADDRESS"

    # The rest uses the package as a game gets it.
    "$tools/pip" install --quiet --disable-pip-version-check --target "$scratch/site-packages" ./python
    export PYTHONPATH=$scratch/site-packages
    code_in python >"$scratch/game.py"
    "$tools/mypy" --strict --cache-dir "$scratch/mypy" "$scratch/game.py"
    gives_the_answer python3 "$scratch/game.py"
    pytest python/tests
    DRIVER="python3 cases/drivers/driver.py" pytest cases
}

check_javascript() {
    local game=$scratch/game modules=$PWD/javascript/node_modules
    (cd javascript && npx tsc && node --test --test-reporter=spec test/client.test.js)
    "$modules/.bin/eslint" --config javascript/eslint.config.js javascript cases

    # The rest uses the package as a game gets it.
    mkdir "$game"
    cp cases/drivers/driver.mjs "$game"
    code_in js | tee "$game/game.mjs" >"$game/typed.mts"
    npm pack --silent --pack-destination "$game" ./javascript >/dev/null
    npm install --silent --prefix "$game" "$game"/botchat-client-*.tgz
    "$modules/.bin/tsc" --strict --noEmit --skipLibCheck --module nodenext --typeRoots "$modules/@types" --types node "$game/typed.mts"
    gives_the_answer node "$game/game.mjs"
    DRIVER="node '$game/driver.mjs'" pytest cases
}

trap clean_up EXIT
install_tools
# It also installs the Python and JavaScript tools.
./generate.sh "$BINARY" --check
start_service

# The checks mostly wait, so they run side by side.
declare -A checks
for language in java python javascript; do
    "check_$language" &>"$scratch/$language.log" &
    checks[$language]=$!
done
status=0
for language in "${!checks[@]}"; do
    verdict=passed
    wait "${checks[$language]}" || { verdict=FAILED status=1; }
    echo "== $language $verdict"
    cat "$scratch/$language.log"
done
exit $status
