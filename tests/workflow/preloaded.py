"""A Python that has the libraries imported, since importing is most of a quick job's time.

It stands in for `python SCRIPT` and `python -m MODULE`. Each call is a new process, forked from a
server, with the caller's folder, environment and streams. It imports the project's own code anew.
"""

import gc
import json
import os
import runpy
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib import import_module

# Not matplotlib, which reads a user's settings when it is imported.
LIBRARIES = """
    pandas pyarrow.parquet scipy.stats sklearn.ensemble sklearn.neighbors sklearn.pipeline
    sklearn.svm snakemake.cli snakemake.script snakemake.report smart_open yte nbclient mistune
    jinja2 ipykernel.kernelapp
"""
STREAMS = [0, 1, 2]


@contextmanager
def preloaded(python, folder):
    """The path of a command in that new folder, to call in place of `python`."""
    folder.mkdir()
    command = folder / "python"
    private = tempfile.TemporaryDirectory()  # A socket's path must be short.
    address = os.path.join(private.name, "socket")
    client = shlex.join([sys.executable, "-I", "-S", __file__, "call", address])
    command.write_text(f'#!/bin/sh\nexec {client} "$@"\n')
    command.chmod(0o755)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = [python, "-P", __file__, "serve", address, command]
    with private, subprocess.Popen(start, stdout=subprocess.PIPE, env=one_thread) as server:
        try:
            assert server.stdout.readline() == b"ready\n"
            yield command
        finally:
            server.kill()


def call(address, *args):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts a kernel before it stops it.
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], STREAMS)
        server.sendall(json.dumps([args, os.getcwd(), dict(os.environ)]).encode() + b"\n")
        sys.exit(int(server.recv(8)))


def next_call(listener):
    """This returns only in a new process. Its parent waits, and reports its exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The server collects no children.
    while True:
        caller, _ = listener.accept()
        if os.fork() == 0:
            break
        caller.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if child := os.fork():
        _, status = os.waitpid(child, 0)
        caller.sendall(str(os.waitstatus_to_exitcode(status)).encode())
        os._exit(0)
    return caller


def serve(address, command):
    for name in LIBRARIES.split():
        import_module(name)
    import_module("numba").njit(lambda: 0)()  # Most of numba is imported by its first kernel.
    gc.freeze()
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        caller = next_call(listener)
    with caller, caller.makefile() as message:
        _, streams, _, _ = socket.recv_fds(caller, 1, len(STREAMS))
        args, folder, environment = json.loads(message.readline())
    for theirs, own in zip(streams, STREAMS, strict=True):
        os.dup2(theirs, own)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.executable = command  # So that Snakemake's jobs come here too.
    if args[0] == "-m":
        sys.argv = args[1:]
        runpy.run_module(args[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = args
        runpy.run_path(args[0], run_name="__main__")


if __name__ == "__main__":
    {"call": call, "serve": serve}[sys.argv[1]](*sys.argv[2:])
