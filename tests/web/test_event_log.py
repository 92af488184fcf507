from datetime import datetime, timedelta, timezone

from pepper_app.interaction.events import Announcement, DisplayTested, FaultCleared, FaultFound
from pepper_app.web.event_log import REMEMBERED, EventLog


def test_a_reader_gets_only_its_kind_and_only_announcements_are_remembered():
    log, public, taps = EventLog(), [], []
    log.subscribe(Announcement, public.append)
    log.subscribe(DisplayTested, taps.append)
    found, tap, cleared = FaultFound(1.234, "neck", "Hot."), DisplayTested(1.5, {}), FaultCleared(2, "neck")
    for event in (found, tap, cleared):
        log.publish(event)
    assert (public, taps) == ([found, cleared], [tap])
    assert log.announcements(after=1) == [(2, cleared)]
    assert found.as_json() == {"t": 1.234, "event": "fault", "fault": "neck", "cause": "Hot."}


def test_utc_is_that_of_the_events_own_time_however_late_it_is_published():
    log, in_paris = EventLog(), datetime(2027, 7, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    log.keep_time(lambda: 10, lambda: in_paris)
    log.publish(FaultCleared(8.75, "neck"))
    assert log.announcements()[0][1].as_json()["utc"] == "2027-07-01T09:59:58.750+00:00"


def test_the_oldest_announcements_are_forgotten_and_the_rest_keep_their_numbers():
    log = EventLog()
    for t in range(REMEMBERED + 5):
        log.publish(FaultCleared(t, "neck"))
    assert [number for number, _ in log.announcements()] == list(range(6, REMEMBERED + 6))
