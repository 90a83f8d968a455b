"""Runs a command as on a kernel that has no Landlock. Usage: python without_landlock.py COMMAND"""

import errno
import os
import sys

import pyseccomp as seccomp

calls = seccomp.SyscallFilter(seccomp.ALLOW)
calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execvp(sys.argv[1], sys.argv[1:])
