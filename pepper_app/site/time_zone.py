"""The store's time zone. A robot's own may be UTC."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from pepper_app.site.setting import Setting


@cache
def _zones() -> dict[str, str]:
    """An abbreviation such as EST is left out, as it would ignore summer time."""
    return {name.casefold(): name for name in available_timezones() if "/" in name or name == "UTC"}


def read_time_zone(setting: Setting) -> str:
    if zone := _zones().get(setting.text().casefold().replace(" ", "_")):
        return zone
    mend = "Write a region and its largest city, such as Europe/Paris or America/New_York."
    raise setting.mistake(f"'{setting.text()}' is no time zone. {mend}")


def in_zone(now: datetime, zone: str | None) -> datetime:
    """What the store's clocks show, when this machine's shows `now`."""
    return now.astimezone(ZoneInfo(zone)).replace(tzinfo=None) if zone else now
