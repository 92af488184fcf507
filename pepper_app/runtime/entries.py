"""Turns the core's events into the journal's entries."""

from collections.abc import Callable
from datetime import datetime

from pepper_app.interaction.events import Certainty, Event, FaultFound, StateEntered, TabletTapped
from pepper_app.interaction.memory import VisitEnded
from pepper_app.records import visit as stored
from pepper_app.records.journal import Journal
from pepper_app.states import State

CERTAINTIES: dict[Certainty, stored.Certainty] = {Certainty.CONFIRMED: "confirmed", Certainty.SURE: "sure"}


def enter(journal: Journal, date_of: Callable[[float], datetime], event: Event) -> None:
    match event:
        case VisitEnded():
            journal.add_visit(stored_visit(event, date_of))
        case TabletTapped():
            journal.add_tap(date_of(event.t), event.behaviour, event.object)
        case FaultFound():
            journal.add_fault(date_of(event.t), event.cause)
        case StateEntered(state=State.FOLLOWING_GAZE, place=tuple(place)):
            journal.add_unlisted(date_of(event.t), place)


def stored_visit(ended: VisitEnded, date_of: Callable[[float], datetime]) -> stored.Visit:
    """A look counts once, for the object that it ended at. One for which every offer was refused does not count."""
    visit, person, skus = ended.visit, ended.visit.person, ended.skus
    assert person
    looks = [
        stored.Look(
            date_of(topic.began),
            topic.product,
            topic.look.seen_for,
            topic.was_asked,
            topic.product != topic.first,
            CERTAINTIES.get(topic.certainty, "guessed"),
            skus.get(topic.product),
        )
        for topic in visit.topics
        if topic.look and topic.certainty is not Certainty.WITHDRAWN
    ]
    pitches = [
        stored.Pitch(
            date_of(one.t), one.behaviour, one.variant, one.product, skus.get(one.product or ""), one.heard_out
        )
        for one in visit.plays
    ]
    seconds = person.seen - person.came
    return stored.Visit(
        date_of(person.came), seconds, person.made_eye_contact, looks, visit.taps, person.has_stood, pitches
    )
