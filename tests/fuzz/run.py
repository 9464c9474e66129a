"""usage: run.py FUZZER CACHE

Runs each fuzz target, on all cores. CACHE keeps each target's corpus, its last log and the inputs
that caused a fault. The environment may set:

FUZZ_SECONDS  the time for each target
FUZZ_TARGETS  the names of the targets to run, with spaces between them
FUZZ_SEED     the random seed, which is otherwise new for each run
"""
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import ROOT
from seeds import TARGETS, as_bytes

FUZZER, CACHE = (Path(argument).resolve() for argument in sys.argv[1:])
SECONDS = int(os.environ.get("FUZZ_SECONDS", 15))
SEED = int(os.environ.get("FUZZ_SEED", random.randrange(1, 2**31)))
CHOSEN = os.environ.get("FUZZ_TARGETS", "").split() or list(TARGETS)
ENVIRONMENT = {
    # Before 2.76, GLib has an allocator of its own, which hides faults from the sanitizers.
    "G_SLICE": "always-malloc",
    "LSAN_OPTIONS": f"suppressions={ROOT}/tests/support/leaks.supp",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def fuzz(target, scratch, *arguments, **variables):
    return subprocess.run(
        [FUZZER, "-timeout=60", *arguments],
        env={**os.environ, **ENVIRONMENT, "FUZZ_TARGET": target, "TMPDIR": scratch, **variables},
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )


def prepare(target, scratch):
    """Writes the target's seeds and its dictionary."""
    make_seeds, sources = TARGETS[target]
    (scratch / target).mkdir()
    for number, data in enumerate(make_seeds(scratch)):
        (scratch / target / str(number)).write_bytes(as_bytes(data))
    code = "".join(path.read_text() for path in (ROOT / "src").glob(sources))
    words = set(re.findall(r'(?<!#include )"([\w#@:./<=>-]{2,60})"', code, re.ASCII))
    (scratch / f"{target}.dict").write_text("".join(f'"{word}"\n' for word in ["@@@@", *words]))


def run(target, scratch):
    """Returns whether the target passed, and what to print."""
    corpus, faults, log = CACHE / "corpus" / target, CACHE / "faults", CACHE / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    faults.mkdir(exist_ok=True)
    done = fuzz(
        target,
        scratch,
        f"-seed={SEED}",
        f"-max_total_time={SECONDS}",
        "-max_len=16384",
        "-len_control=100",
        "-print_final_stats=1",
        "-print_funcs=0",
        f"-dict={scratch}/{target}.dict",
        f"-artifact_prefix={faults}/{target}-",
        corpus,
        scratch / target,
    )
    log.write_text(done.stderr)
    if done.returncode != 0:
        report = re.findall(
            r"^(?:.*(?:ERROR|error:|SUMMARY|allocated by|freed by)| +#\d ).*",
            done.stderr,
            re.MULTILINE,
        )
        lines = [f"{target}: FAILED; the whole log is {log}", *report[:25]]
        for kept in re.findall(r"Test unit written to (.*)", done.stderr)[-1:]:
            variables = " ".join(f"{name}={value}" for name, value in ENVIRONMENT.items())
            lines.append(f"To repeat it: {variables} FUZZ_TARGET={target} {FUZZER} {kept}")
        return False, "\n".join(lines)
    runs, accepted, edges = (
        int(re.findall(rf"{name}: +(\d+)", done.stderr)[-1])
        for name in ("executed_units", "accepted", "cov")
    )
    said = f"{target}: {runs} inputs, {accepted} accepted, {edges} edges covered"
    return accepted > 0, said if accepted else f"{said}; FAILED, as its seeds no longer parse"


def main():
    if unknown := set(CHOSEN) - set(TARGETS):
        sys.exit(f"There is no target {unknown.pop()}. The targets are: {' '.join(TARGETS)}")
    print(f"Fuzzing each target for {SECONDS} s, with FUZZ_SEED={SEED}", flush=True)
    random.seed(SEED)
    failures = 0
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        scratch = Path(name)
        for target in TARGETS:
            prepare(target, scratch)
        for source in ("glb", "folder"):  # their own runs report a fault in these seeds
            fuzz(source, scratch, *(scratch / source).iterdir(), FUZZ_RESULTS=scratch / "flat")
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for passed, said in pool.map(lambda target: run(target, scratch), CHOSEN):
                print(said, flush=True)
                failures += not passed
    print(f"{len(CHOSEN) - failures} passed, {failures} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
