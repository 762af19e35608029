#!/usr/bin/env bash
# Builds dist/reins-VERSION-TARGET.tar.gz for this computer, and its checksum.
# Given the path of a binary, packs that one and builds nothing.
set -euo pipefail
binary=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."

target=$(rustc -vV | sed -n 's/^host: //p')
program=reins
[[ $target == *windows* ]] && program=reins.exe
if [[ -z $binary ]]; then
  REINS_SKIP_WEB=0 cargo build --release --locked
  binary=${CARGO_TARGET_DIR:-target}/release/$program
fi

name=reins-$("$binary" --version | cut -d' ' -f2)-$target
rm -rf "dist/$name"
mkdir -p "dist/$name"
cp "$binary" "dist/$name/$program"
cp -R README.md LICENSE docs examples "dist/$name/"
node scripts/licenses.mjs >"dist/$name/THIRD-PARTY.txt"

cd dist
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
openssl dgst -sha256 -r "$name.tar.gz" >"$name.tar.gz.sha256"
echo "dist/$name.tar.gz"
