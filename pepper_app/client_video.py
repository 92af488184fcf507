"""The video of a recorded session, and the participant's consent to it."""

import json
import re
import sys
import threading
from contextlib import ExitStack, suppress
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import Array

CONSENT = (
    "I will be filmed, without sound, while I am with Pepper. The video is stored on this computer, under my code, so "
    "that a researcher can check where I looked. I may stop at any time, and have it erased by giving my code."
)
GONE_AFTER = 10.0  # a consent covers one sitting, and whoever comes next has given none
TICKS = 1000  # a second


def ask_to_film(folder: Path, text: str | None) -> "Films | None":
    """The participant answers at the terminal. Their consent is stored as `collect` stores it, before any picture."""
    code, text = folder.resolve().name.lower(), CONSENT if text is None else text.strip()
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", code):
        raise UserError("For video, name the folder by the participant's code: letters and digits, such as p01.")
    if not text:
        raise UserError("The consent's text is empty. Give the text that the participant is to agree to.")
    answer = ""
    with suppress(EOFError):
        answer = input(f"\n{text}\n\nTo agree, type your code and yes: {code} yes. Anything else means no.\n> ")
    if answer.lower().split() != [code, "yes"]:
        print("Nothing will be filmed.")
        return None
    consent = {"name": code, "agreed_to": text, "at": datetime.now().astimezone().isoformat(timespec="seconds")}
    folder.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(folder / "consent.json", json.dumps(consent, indent=2).encode())
    return Films(folder)


class Films:
    """A film from each camera, from when Pepper has a partner until they have gone or their consent is erased."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._films, self._lock = folder, dict[str, Film](), threading.Lock()
        self._files, self._is_over = ExitStack(), False
        self._seen: float | None = None

    def check(self, t: float, has_partner: bool) -> str | None:
        """Ends the films if it must, and then returns why."""
        if not (self._folder / "consent.json").exists():
            ended = "The video has ended, as the consent was erased."
        elif self._seen is not None and t - self._seen > GONE_AFTER and not has_partner:
            ended = f"The video has ended, as the participant was gone for {GONE_AFTER:g} s."
        else:
            self._seen = t if has_partner else self._seen
            return None
        self.close()
        print(ended, file=sys.stderr)
        return ended

    def add(self, camera: str, picture: Array | bytes, t: float) -> None:
        """The picture is BGR, or a JPEG."""
        image = cv2.imdecode(np.frombuffer(picture, np.uint8), 1) if isinstance(picture, bytes) else picture
        with self._lock:
            if image is None or self._is_over or self._seen is None or not (self._folder / "consent.json").exists():
                return
            if camera not in self._films:
                self._films[camera] = Film(self._folder / camera, image, t, self._files)
            self._films[camera].add(image, t)

    def close(self) -> None:
        with self._lock, self._files:
            self._is_over = True


class Film:
    """An MP4 in fragments, so that it plays even if it is never closed, and a table of its frames' times."""

    def __init__(self, name: Path, first: Array, t: float, files: ExitStack) -> None:
        options = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"}
        self._container = files.enter_context(av.open(f"{name.absolute()}.mp4", "w", "mp4", container_options=options))
        options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": "15"}
        self._stream = self._container.add_stream("libx264", 15, options=options)
        encoder = self._stream.codec_context
        encoder.height, encoder.width = (side - side % 2 for side in first.shape[:2])
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, TICKS)
        self._times = files.enter_context(name.with_suffix(".csv").open("x", 1))
        self._times.write("frame,video_s,t\n")
        self._began, self._tick, self._count = t, -1, 0

    def add(self, image: Array, t: float) -> None:
        frame = av.VideoFrame.from_ndarray(image, "bgr24")
        frame.pts = self._tick = max(round((t - self._began) * TICKS), self._tick + 1)
        self._container.mux(self._stream.encode(frame))
        self._times.write(f"{self._count},{self._tick / TICKS:.3f},{t:.3f}\n")
        self._count += 1
