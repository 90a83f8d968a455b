"""The ways of confining a worker. Each is a module here whose `prepare` is a `Prepare`."""

import site
import sys
from collections.abc import Callable
from pathlib import Path

import kmeanslab

Enter = Callable[[Path], None]  # confines this process for good, given its scratch folder
Prepare = Callable[[list[Path], Path], Enter]  # given the secrets, and where scratch folders lie

FILE_BYTES = 20 * 2**20
ADDRESS_BYTES = 3 * 2**30  # the grader also watches the memory that is really in use


def libraries() -> list[Path]:
    """What a worker needs to read. A secret may lie inside one of these."""
    prefixes = [sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"]
    paths = [Path(prefix, folder) for prefix in prefixes for folder in ("lib", "lib64")]
    paths += map(Path, [*site.getsitepackages(), site.getusersitepackages(), "/etc/ld.so.cache"])
    paths.append(Path(kmeanslab.__file__).parent)
    return sorted({path.resolve() for path in paths if path.exists()})


def set_limits() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_BYTES, FILE_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # macOS refuses this one
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_BYTES, ADDRESS_BYTES))
