"""The store's time zone. A robot's own may be UTC."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from pepper_app.site.setting import Setting


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in sorted(available_timezones())}


def read_time_zone(setting: Setting) -> str:
    return _zones()[setting.choice(_zones())]


def in_zone(now: datetime, zone: str | None) -> datetime:
    """What the store's clocks show, when this machine's shows `now`."""
    return now.astimezone(ZoneInfo(zone)).replace(tzinfo=None) if zone else now
