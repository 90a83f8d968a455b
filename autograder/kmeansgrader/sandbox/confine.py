"""What a worker may touch, enforced by Linux: Landlock for files, seccomp for everything else."""

import errno
import fcntl
import os
import resource
import site
import sys
import termios
from collections.abc import Iterator
from pathlib import Path

import landlockpy
import pyseccomp as seccomp
from landlockpy import AccessFS, Ruleset

import kmeanslab

MEMORY_BYTES = 3 * 2**30  # address space; the grader also watches what is really in use
FILE_BYTES = 20 * 2**20
SECRET_PACKAGES = ("kmeansgrader", "kmeansref")

# All that Python and NumPy need. There is nothing here for sockets, signals to other processes,
# new processes, or changing a file's owner, mode or times.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate
    brk mmap munmap mremap mprotect madvise mbind futex rseq set_robust_list sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm
    setitimer poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times getrusage getrandom getpid gettid getppid getuid geteuid getgid getegid
    uname sysinfo exit exit_group
"""
READ = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITE = (
    AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.REFER
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
)


class Confinement:
    """Prepared once in the warm process, and entered by each worker."""

    def __init__(self, scratch_root: Path, course: Path) -> None:
        if not landlockpy.supported():
            raise OSError("its kernel has no Landlock, which came with Linux 5.13")
        self._libraries = _libraries()
        secrets = {course, *_installed_secrets(self._libraries)}
        readable = [part for tree in self._libraries for part in _without(tree, secrets)]
        self._shared_rules = self._rules(readable, scratch_root)
        self._filter = _system_call_filter()

    def enter(self, scratch: Path) -> None:
        """Confine this process for good."""
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_BYTES, FILE_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A path must pass both sets. The first is long and so is made once; the second is short,
        # and shuts out other workers' scratch folders.
        for rules in (self._shared_rules, self._rules(self._libraries, scratch)):
            with rules:
                rules.restrict()
        self._filter.load()

    def _rules(self, readable: list[Path], writable: Path) -> Ruleset:
        rules = Ruleset()
        for path in readable:
            rules.allow_path(path, READ if path.is_dir() else AccessFS.READ_FILE)
        for library in filter(Path.is_dir, self._libraries):
            rules.allow_path(library, AccessFS.READ_DIR)  # importing lists the folders
        rules.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(writable, READ | WRITE)
        return rules


def _libraries() -> list[Path]:
    prefixes = [sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"]
    paths = [Path(prefix, folder) for prefix in prefixes for folder in ("lib", "lib64")]
    paths += map(Path, [*site.getsitepackages(), site.getusersitepackages(), "/etc/ld.so.cache"])
    paths.append(Path(kmeanslab.__file__).parent)
    return sorted({path.resolve() for path in paths if path.exists()})


def _installed_secrets(libraries: list[Path]) -> Iterator[Path]:
    """An installed copy of this project has the solutions in it."""
    yield Path(__file__).resolve().parents[1]
    for library in libraries:
        for name in SECRET_PACKAGES:
            yield from library.glob(name)
            yield from library.glob(f"python*/*-packages/{name}")


def _without(tree: Path, secrets: set[Path]) -> Iterator[Path]:
    """Paths that cover the tree but not the secrets, since Landlock can only allow."""
    if tree in secrets or tree.is_symlink():
        return
    if any(tree in secret.parents for secret in secrets):
        for child in tree.iterdir():
            yield from _without(child, secrets)
    else:
        yield tree


def _system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    clone_thread = 0x10000
    only_if = [
        ("clone", seccomp.Arg(0, seccomp.MASKED_EQ, clone_thread, clone_thread)),
        ("prlimit64", seccomp.Arg(2, seccomp.EQ, 0)),  # read a limit, never set one
        ("fcntl", seccomp.Arg(1, seccomp.LE, fcntl.F_SETFL)),
        ("fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC)),
        ("ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIOCLEX)),
    ]
    # Before Linux 6.2, Landlock lets a file be emptied by opening it to read with O_TRUNC.
    for mask, flags in [(os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)]:
        only_if.append(("open", seccomp.Arg(1, seccomp.MASKED_EQ, mask, flags)))
        only_if.append(("openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, flags)))
    for name, condition in only_if:
        calls.add_rule(seccomp.ALLOW, name, condition)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that threads start by clone
    return calls
