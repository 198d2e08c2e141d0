"""Measures assay beside its peers: bench.py ASSAY [NAME...]. Exits with 1 if a target is missed."""

import sys
import tempfile
from pathlib import Path

import board_bench
import build_bench
import case_bench
import cluster_bench
import cram_bench
import ddtt_bench
import failure_bench
import golden_bench
import growth_bench
import history_bench
import list_bench
import report_bench
import tap_bench
import target_bench
import trace_bench
from measure import JOBS


def main(assay: str, names: list[str]) -> int:
    known = [*tap_bench.BENCHMARKS, *golden_bench.BENCHMARKS, *list_bench.BENCHMARKS]
    known += [*board_bench.BENCHMARKS, *ddtt_bench.BENCHMARKS, *history_bench.BENCHMARKS]
    known += [*cram_bench.BENCHMARKS, *build_bench.BENCHMARKS, *growth_bench.BENCHMARKS]
    known += [*case_bench.BENCHMARKS, *report_bench.BENCHMARKS, *cluster_bench.BENCHMARKS]
    known += [*failure_bench.BENCHMARKS, *target_bench.BENCHMARKS, *trace_bench.BENCHMARKS]
    benchmarks = {benchmark.__name__: benchmark for benchmark in known}
    if unknown := set(names) - set(benchmarks):
        raise SystemExit(f"no benchmark {', '.join(unknown)}; there are {', '.join(benchmarks)}")
    met: list[bool] = []
    for name in names or benchmarks:
        print(f"{name}: {benchmarks[name].__doc__} ({JOBS} cores)", flush=True)
        with tempfile.TemporaryDirectory(prefix="assay-bench-") as folder:
            met += benchmarks[name](assay, Path(folder))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
