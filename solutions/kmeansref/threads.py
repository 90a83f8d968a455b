"""Running compiled code on several cores.

The threads are Python's own, and end with each call, so a process can fork afterwards. Numba's
`parallel=True` cannot promise that: with GNU OpenMP, a forked child aborts.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
from numba.extending import intrinsic

# Every core that this process may use, unless the environment variable of this name says fewer.
CORES: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def threads_for(work: int, least_each: int) -> int:
    """As many threads as have enough to do, up to one a core."""
    return max(1, min(CORES, work // least_each))


def side_by_side(job: Callable[[int], Any], threads: int) -> list[Any]:
    """job(0), job(1) and so on, each from a thread of its own. The first is the caller's."""
    if threads == 1:
        return [job(0)]
    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(job, range(1, threads))
        return [job(0), *others]


def _atomic(operation: str) -> Any:
    """A compiled f(array, i, value) that changes array[i] in one step. It returns the old one."""

    @intrinsic
    def change(_: Any, array: Any, i: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = context.make_array(array)(context, builder, arguments[0]).data
            entry = builder.gep(first, [arguments[1]])
            return builder.atomic_rmw(operation, entry, arguments[2], "acq_rel")

        return numba.int64(array, numba.int64, numba.int64), emit

    return change


atomic_add, atomic_max = _atomic("add"), _atomic("max")
