#!/bin/sh
# Runs the model pipeline against a real local Ollama: tests/local-model.sh [MODEL] [REINS]
# MODEL is a name that Ollama has, or a folder of weights. Any model passes whose replies end in
# a checked script, a question, a refusal or a clear message, with a table written only for a script.
set -eu
model=${1:-smollm2:135m}
reins=${2:-target/debug/reins}
work=$(mktemp -d)
export OLLAMA_HOST=127.0.0.1:11499 OLLAMA_NO_CLOUD=1
[ ! -d "$model" ] || export OLLAMA_MODELS="$work/models"
ollama serve >"$work/log" 2>&1 &
server=$!
trap 'kill $server; rm -rf "$work"' EXIT
for _ in $(seq 30); do if ollama list >/dev/null 2>&1; then break; fi; sleep 1; done
if [ -d "$model" ]; then
    # On a busy machine, several threads only wait for each other.
    printf 'FROM %s\nPARAMETER num_thread 1\n' "$(realpath "$model")" >"$work/Modelfile"
    model=local
    ollama create $model -f "$work/Modelfile" >/dev/null 2>&1
fi

printf 'fruit,price\nquince,3\nmedlar,1\n' >"$work/fruit.csv"
REINS_PROVIDER=ollama REINS_MODEL=$model REINS_BASE_URL=http://$OLLAMA_HOST/v1 REINS_API_KEY='' \
    "$reins" ask "sort by price" "$work/fruit.csv" --model-only --show-sent --json -o "$work/out.csv" >"$work/report" || true
python3 - "$work" <<'PYTHON'
import json, pathlib, sys

work = pathlib.Path(sys.argv[1])
report = json.loads((work / "report").read_text())
for sent in report.pop("sent"):
    print(f"{sent['stage']} ({sent['prompt_tokens']} + {sent['reply_tokens']} tokens): {(sent['reply'] or sent['error'])[:200]!r}")
    assert sent["prompt_tokens"], "the endpoint did not take the request"
print(report)
assert (work / "out.csv").exists() == (report["status"] == "done")
PYTHON
