"""The DDTT benchmark's calls, through ctypes: ddtt_ctypes.py LIBRARY CALLS [LOG]."""

import ctypes
import sys
from datetime import datetime


def main(library: str, calls: int, log_path: str | None) -> None:
    add = ctypes.CDLL(library).add
    add.argtypes = [ctypes.c_long, ctypes.c_long]
    add.restype = ctypes.c_long
    a, b, expected = 40, 2, 42
    if log_path is None:
        for _ in range(calls):
            assert add(a, b) == expected
    else:
        # Buffered, which favours Python: assay writes each entry at once, to outlive a crash.
        with open(log_path, "w") as log:
            for _ in range(calls):
                total = add(a, b)
                assert total == expected
                log.write(f"{datetime.now()} [1] ADD A={a} B={b} -> ok SUM={total}\n")
    print(f"{calls} checked")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3] if len(sys.argv) > 3 else None)
