"""The framing of video files, for what OpenCV does not offer: finding damage, and writing uneven frame times."""

import mmap
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

Content = bytes | mmap.mmap

NAME = re.compile(rb"[ -~]{4}")  # of an MP4 box or an AVI chunk
SEGMENT, CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
TRANSPORT_PACKETS = {188: 0, 192: 4}  # their length, and where each has its sync byte
TICKS = 30_000  # a second; all the usual frame rates are a whole number of them


def is_animated(path: Path) -> bool:
    """Whether a PNG or WebP file says that it has several frames."""
    with path.open("rb") as file:
        start = file.read(2**16)
    return b"acTL" in start.partition(b"IDAT")[0] if start[1:4] == b"PNG" else b"ANIM\6\0\0\0" in start


def is_whole(path: Path) -> bool:
    """Whether the file's parts follow each other up to its end. FFmpeg steps over a cut or a hole in silence."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content[4:8] == b"ftyp":
            return all(end <= len(content) for _, _, end in _boxes(content, 0, len(content)))
        if content[:4] == b"\x1a\x45\xdf\xa3":
            return _matroska_is_whole(content)
        if content[:4] == b"RIFF":
            return _riff_is_whole(content)
        if content[:4] == b"GIF8":
            return content[-1024:].rstrip(b"\0\r\n").endswith(b"\0;")
        for size, sync in TRANSPORT_PACKETS.items():
            if content[sync : 3 * size : size] == b"GGG":
                return len(content) % size == 0 and not content[sync::size].strip(b"G")
        return True


def _boxes(content: Content, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The MP4 boxes that stand side by side: each one's name, and where its body starts and ends."""
    while at + 8 <= end and NAME.match(name := content[at + 4 : at + 8]):
        size, body = int.from_bytes(content[at : at + 4]), at + 8
        if size == 1:
            size, body = int.from_bytes(content[body : body + 8]), body + 8
        at = max(at + size, body) if size else end
        yield name, body, at


def _matroska_is_whole(content: Content) -> bool:
    at, end = 0, len(content)
    while at < end <= len(content):
        name = content[at : at + 9 - content[at].bit_length()]
        at += len(name)
        if len(name) > 4 or at >= len(content) or not content[at]:
            return False
        width = 9 - content[at].bit_length()
        unknown = 2 ** (7 * width) - 1  # as a browser's recorder writes it
        size = int.from_bytes(content[at : at + width]) & unknown
        at += width
        if name == SEGMENT and size != unknown:
            end = at + size
        at += 0 if name in (SEGMENT, CLUSTER) else size
    return at == end


def _riff_is_whole(content: Content) -> bool:
    at = end = 0
    while at < end or content[at : at + 4] == b"RIFF":  # a long AVI has several
        name, size = content[at : at + 4], int.from_bytes(content[at + 4 : at + 8], "little")
        if not NAME.match(name):
            return False
        if name == b"RIFF":
            end = len(content) if size == 2**32 - 1 else at + 8 + size
        at += 12 if name in (b"RIFF", b"LIST") else 8 + size + size % 2
    return end <= len(content)


def set_frame_times(path: Path, edges: Sequence[float]) -> None:
    """Shows each frame of an MP4 that OpenCV wrote from one of `edges` until the next, in seconds.

    It raises EOFError if the file is not complete.
    """
    rate = min(TICKS, int(2**31 / max(edges[-1], 1)))
    steps = [max(round(end * rate) - round(start * rate), 1) for start, end in pairwise(edges)]
    scale_and_length = struct.pack(">2I", rate, sum(steps))

    def retimed(content: bytes) -> Iterator[bytes]:
        for name, start, end in _boxes(content, 0, len(content)):
            body = content[start:end]
            match name:
                case b"edts":  # it would cut the track to its old length
                    continue
                case b"moov" | b"trak" | b"mdia" | b"minf" | b"stbl":
                    body = b"".join(retimed(body))
                case b"mvhd" | b"mdhd":
                    body = body[:12] + scale_and_length + body[20:]
                case b"tkhd":
                    body = body[:20] + scale_and_length[4:] + body[24:]
                case b"stts":
                    body = struct.pack(">2I", 0, len(steps)) + b"".join(struct.pack(">2I", 1, step) for step in steps)
            yield struct.pack(">I4s", 8 + len(body), name) + body

    if not path.stat().st_size:
        raise EOFError
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            *_, (name, start, end) = _boxes(content, 0, len(content))
            if (name, end) != (b"moov", len(content)):
                raise EOFError
            index = b"".join(retimed(content[start - 8 :]))
        file.seek(start - 8)
        file.write(index)
        file.truncate()
