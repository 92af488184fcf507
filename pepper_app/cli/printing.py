"""Prints the application's announcements, one to a line."""

from pepper_app.cli.options import print_json
from pepper_app.interaction.events import Announcement, FrameRead


def print_announcement(event: Announcement, as_json: bool) -> None:
    if isinstance(event, FrameRead):  # a script that asks for these gets them over HTTP
        return
    fields = event.as_json()
    if as_json:
        print_json(fields)
    else:
        values = (value for key, value in fields.items() if key not in ("t", "utc"))
        words = [str(value) for value in values if value not in (None, "state")]
        print(f"{event.t:8.2f} s  {'  '.join(words)}", flush=True)
