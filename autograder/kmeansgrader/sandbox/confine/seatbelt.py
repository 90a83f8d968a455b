"""macOS: the system's own sandbox, with the profile that nono writes and tests on Macs."""

import json
from pathlib import Path

import nono_py
from nono_py import AccessMode

from . import Enter, libraries, set_limits

# Compiled modules load libraries from these: the system's, and Homebrew's on either processor.
SYSTEM = "/System/Library /System/Cryptexes /usr/share /opt/homebrew/Cellar /usr/local/Cellar"
# These come after nono's own rules, and the last rule that matches wins.
RULES = ["(allow file-read-metadata)", "(deny process-fork process-exec*)", "(deny signal)"]


def prepare(secrets: list[Path], scratch_root: Path) -> Enter:
    trees = [*filter(Path.is_dir, [*libraries(), *map(Path, SYSTEM.split())])]
    allowed = nono_py.CapabilitySet()
    allowed.block_network()
    allowed.allow_file("/dev/null", AccessMode.READ_WRITE)
    for tree in trees:
        allowed.allow_path(str(tree), AccessMode.READ)
    for rule in RULES:
        allowed.platform_rule(rule)
    for secret in secrets:
        if any(secret.is_relative_to(tree) for tree in trees):
            quoted = json.dumps(str(secret), ensure_ascii=False)
            allowed.platform_rule(f"(deny file-read* (subpath {quoted}))")

    def enter(scratch: Path) -> None:
        set_limits()
        allowed.allow_path(str(scratch), AccessMode.READ_WRITE)
        nono_py.apply(allowed)

    return enter
