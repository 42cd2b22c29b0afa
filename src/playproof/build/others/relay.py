"""Runs inside the sandbox, on the standard library alone: joins a loopback port to the proxy's Unix socket.

Arguments: the socket, and the port (0 for any). It prints the port once it listens.
"""

import socket
import sys
import threading
from contextlib import suppress


def pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def join(caller: socket.socket, path: str) -> None:
    with caller, socket.socket(socket.AF_UNIX) as proxy, suppress(OSError):
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        proxy.connect(path)
        back = threading.Thread(target=pour, args=(proxy, caller))
        back.start()
        pour(caller, proxy)
        back.join()


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
    print(listener.getsockname()[1], flush=True)
    while True:
        threading.Thread(target=join, args=(listener.accept()[0], sys.argv[1]), daemon=True).start()
