from pepper_app.shop.event_log import REMEMBERED, EventLog
from pepper_app.shop.events import Announcement, FaultCleared, FaultFound, Tapped


def test_a_reader_gets_only_its_kind_and_only_announcements_are_remembered():
    log, public, taps = EventLog(), [], []
    log.subscribe(Announcement, public.append)
    log.subscribe(Tapped, taps.append)
    found, tap, cleared = FaultFound(1.234, "neck", "Hot."), Tapped(None, "mug"), FaultCleared(2, "neck")
    for event in (found, tap, cleared):
        log.publish(event)
    assert (public, taps) == ([found, cleared], [tap])
    assert log.announcements(after=1) == [(2, cleared)]
    assert found.as_json() == {"t": 1.23, "event": "fault", "fault": "neck", "cause": "Hot."}


def test_the_oldest_announcements_are_forgotten_and_the_rest_keep_their_numbers():
    log = EventLog()
    for t in range(REMEMBERED + 5):
        log.publish(FaultCleared(t, "neck"))
    assert [number for number, _ in log.announcements()] == list(range(6, REMEMBERED + 6))
