"""Forwards calls to NAOqi through the robot's own `qi`, which exists only for Python 2.7.

relay_link.py starts it, and speaks to it over its standard input and output, so no other process can reach it.
Each line is JSON. Pixels go through a ring of slots in shared memory.
"""

import itertools
import json
import mmap
import os
import sys
import threading

replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # qi logs to standard output
import qi  # noqa: E402

url, memory_fd, slots = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
memory = mmap.mmap(memory_fd, 0)
offsets = itertools.cycle(range(0, len(memory), len(memory) // slots))
writing = threading.Lock()
session, services = qi.Session(), {}


def share(pixels):
    if len(pixels) > len(memory) // slots:
        raise ValueError("the picture is too large for the relay")
    offset = next(offsets)
    memory[offset : offset + len(pixels)] = bytes(pixels)
    return {"shared": [offset, len(pixels)]}


def as_json(value):
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_json(item) for item in value]
    if isinstance(value, bytearray):
        return share(value)
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else value


def as_utf8(value):
    """qi takes text as `str`, and Python 2's json gives `unicode`."""
    if isinstance(value, list):
        return [as_utf8(item) for item in value]
    return value.encode("utf-8") if hasattr(value, "encode") and not isinstance(value, str) else value


def forward(number, service, method, arguments, timeout):
    try:
        if service not in services:
            services[service] = session.service(service, _async=True).value(int(timeout * 1000))
        value = services[service].call(method, *arguments, _async=True).value(int(timeout * 1000))
        reply = json.dumps([number, as_json(value), None])
    except Exception as error:
        services.pop(service, None)  # a service that comes back is a new object
        reply = json.dumps([number, None, as_json(str(error))])
    with writing:
        replies.write(reply + "\n")
        replies.flush()


qi.logging.setLevel(qi.logging.FATAL)
try:
    session.connect(url)
except RuntimeError:
    os._exit(1)
session.disconnected.connect(lambda *reason: os._exit(1))  # the link starts a new relay
for line in iter(sys.stdin.readline, ""):
    threading.Thread(target=forward, args=as_utf8(json.loads(line))).start()
os._exit(0)
