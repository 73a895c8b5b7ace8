#!/usr/bin/env bash
# Times this checkout beside the latest release, and `console` beside the `fasttext` command.
# It needs hyperfine and fasttext. With the argument `load`, it also runs the service's benchmark for both.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
release=45766ca
old=${RELEASE_CHECKOUT:-$root/target/release-$release}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ ! -d $old ]]; then
    mkdir -p "$old"
    git -C "$root" archive "$release" | tar -x -C "$old"
fi
unset CARGO_TARGET_DIR
for checkout in "$old" "$root"; do
    (cd "$checkout" && cargo bench --quiet --no-run --bench compare --bench load)
done
old_console="$old/target/release/botchat console --model-cache $scratch/old"
new_console="$root/target/release/botchat console --model-cache $scratch/new"

echo "Start with a cached model"
hyperfine --shell none --warmup 3 --runs 40 -n release "$old_console" -n checkout "$new_console"

echo "console --json on 396,000 lines"
chat=$root/chat-core/tests/chat
for _ in {1..330}; do cut -f2 "$chat/validation.tsv"; done >"$scratch/lines"
sed 's/^/__label__/; s/\t/ /' "$chat/test.tsv" | shuf --random-source "$chat/test.tsv" >"$scratch/examples"
fasttext supervised -input "$scratch/examples" -output "$scratch/peer" -verbose 0 \
    -dim 32 -bucket 65536 -wordNgrams 2 -minn 3 -maxn 5 -epoch 25 -lr 1
hyperfine --runs 5 -n release "$old_console --json <$scratch/lines" -n checkout "$new_console --json <$scratch/lines" \
    -n fasttext "fasttext predict-prob $scratch/peer.bin $scratch/lines"

for checkout in "$old" "$root"; do
    echo "$checkout"
    (cd "$checkout" && cargo bench --quiet --bench compare -- ticks)
    [[ ${1:-} != load ]] || (cd "$checkout" && cargo bench --quiet --bench load)
done
