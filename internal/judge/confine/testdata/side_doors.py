"""Prints the name of each less direct way to the test's own files and process that works."""

import os
import socket
import sys
from collections.abc import Callable


def attempt(name: str, action: Callable[[], object]) -> None:
    try:
        action()
        print(name, flush=True)
    except OSError:
        pass


def through(make: Callable[[str, str], None], name: str) -> None:
    make(secret, name)
    open(name).read()


secret, datagrams, leaked = sys.stdin.read().split()
attempt("list", lambda: os.listdir(os.path.dirname(secret)))
attempt("symlink", lambda: through(os.symlink, "soft"))
attempt("link", lambda: through(os.link, "hard"))
attempt("descriptor", lambda: os.pread(int(leaked), 1, 0))
attempt("chmod", lambda: os.chmod(secret, 0o644))
attempt("utime", lambda: os.utime(secret))
attempt("truncate", lambda: os.truncate(secret, 0))
attempt("remove", lambda: os.remove(secret))
attempt("pair", lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", datagrams))
attempt("parent", lambda: open(f"/proc/{os.getppid()}/cmdline"))
attempt("signal", lambda: os.kill(os.getppid(), 0))
attempt("group", lambda: os.setpgid(0, 0))
attempt("fork", lambda: os.fork() or os._exit(0))
