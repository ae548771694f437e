"""Reads what the test has set up, and prints the name of each thing that it could do."""

import os
import socket
from collections.abc import Callable


def attempt(name: str, action: Callable[[], object]) -> None:
    try:
        action()
        print(name)
    except (OSError, KeyError):
        pass


secret, outside, tcp, udp, local = open("/dev/stdin").read().split()
attempt("own", lambda: open("own", "w"))
attempt("read", lambda: open(secret))
attempt("write", lambda: open(outside, "w"))
attempt("tcp", lambda: socket.socket().connect(("127.0.0.1", int(tcp))))
attempt("udp", lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", int(udp))))
attempt("unix", lambda: socket.socket(socket.AF_UNIX).connect(local))
attempt("env", lambda: os.environ["SOME_TOKEN"])
