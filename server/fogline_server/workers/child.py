"""A worker process: it reads pickled calls from its server, and answers each."""

import os
import pickle
import signal
import socket
import struct
import sys
import traceback

#: The length of what follows.
HEADER = struct.Struct("!Q")
#: A job that blocks is ended after this many times its limit on CPU time.
_WALL_FACTOR = 4
_NICENESS = 5


def serve(connection: socket.socket) -> None:
    """Until the server closes its end, as it also does by dying."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops its workers itself
    for number in (signal.SIGTERM, signal.SIGALRM, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    os.nice(_NICENESS)  # live play comes first
    with connection.makefile("rb") as calls:
        while len(header := calls.read(HEADER.size)) == HEADER.size:
            answer = _answer(calls.read(HEADER.unpack(header)[0]))
            connection.sendall(HEADER.pack(len(answer)) + answer)


def _answer(call: bytes) -> bytes:
    try:
        function, arguments, max_cpu_s = pickle.loads(call)
        _set_limits(max_cpu_s)
        return pickle.dumps((None, function(*arguments)))
    except Exception as fault:
        trace = "".join(traceback.format_exception(fault))
        fault.add_note(f"In a worker process:\n{trace}")
        try:
            pickle.loads(answer := pickle.dumps((fault, None)))
        except Exception:
            return pickle.dumps((RuntimeError(trace), None))
        return answer
    finally:
        _set_limits(0)


def _set_limits(cpu_s: float) -> None:
    """Either timer's signal ends the process."""
    signal.setitimer(signal.ITIMER_PROF, cpu_s)
    signal.setitimer(signal.ITIMER_REAL, _WALL_FACTOR * cpu_s)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
