"""How does a real model, behind a real server, do against the random house bot?

llama-server -m SmolLM2-135M-Instruct-Q8_0.gguf --threads 1 --parallel 1 --ctx-size 4096
OPENAI_BASE_URL=http://127.0.0.1:8080/v1 python -m benchmarks.workbench.language_model
"""

import argparse
import json
import os
import subprocess
import sys

MODEL = "llm:SmolLM2-135M-Instruct,max_tokens=48,context_tokens=4096,history=1,temperature=0.7"
#: Each has its matches, and its other arguments. They are short, so that one core will do.
DUELS = {
    "pennies": (10, ["--set=rounds=3", "--seats=4"]),
    "openspiel.kuhn_poker": (20, []),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default=MODEL)
    parser.add_argument("--game", action="append", choices=DUELS)
    arguments = parser.parse_args()
    if not os.environ.get("OPENAI_BASE_URL"):
        parser.error("set OPENAI_BASE_URL")
    print("| Game | Matches | Lead (95% interval) | Illegal answers | Default actions | Tokens |")
    for game in arguments.game or DUELS:
        matches, options = DUELS[game]
        command = [sys.executable, "-m", "fogline_server.cli", "duel", game, arguments.bot]
        command += ["house:random", f"--games={matches}", *options]
        command += ["--seed=1", "--jobs=1", "--losses=0", "--json"]
        facts = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        used, (low, high) = facts["usage"][0], facts["lead_interval"]
        cells = [
            f"`{game}`",
            facts["games"],
            f"{facts['lead']:+.2f} ({low:+.2f} to {high:+.2f})",
            f"{used['illegal']} of {used['answers']}",
            f"{used['defaults']} of {used['turns']}",
            f"{used['prompt_tokens']:,} in, {used['completion_tokens']:,} out",
        ]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
