"""The system calls that a worker may make on Linux, enforced by seccomp."""

import errno
import fcntl
import os
import termios

import pyseccomp as seccomp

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


def system_call_filter() -> seccomp.SyscallFilter:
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
