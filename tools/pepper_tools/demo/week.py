"""A made-up week of visits, so that the demo's report has something to show."""

from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np

from pepper_app.records.journal import Journal
from pepper_app.records.visit import Certainty, Look, Pitch, Visit
from pepper_app.site.model import Site

USUAL_HOURS = range(9, 19)  # for a site that gives none
BUSIEST = (12, 17)
CERTAINTIES: tuple[Certainty, ...] = ("confirmed", "sure", "guessed")
HEARD_OUT = {"brief": 0.85, "story": 0.6}  # by variant of the pitch


def write_week(path: Path, site: Site, today: datetime) -> None:
    rng, journal = np.random.default_rng(0), Journal(path)
    names = [thing.name for thing in site.objects]
    appeal = rng.dirichlet(np.full(len(names), 4))
    journal.add_places(site)
    for hours_ago in range(7 * 24, 0, -1):
        hour = datetime.combine(today, time()) - timedelta(hours=hours_ago)
        rate = 6 + sum(14 * np.exp(-((hour.hour - peak) ** 2) / 4) for peak in BUSIEST)
        for minutes in np.sort(rng.uniform(0, 60, rng.poisson(rate))):
            at = hour + timedelta(minutes=minutes)
            if site.is_closed(at) or (site.hours is None and at.hour not in USUAL_HOURS):
                continue
            engaged = bool(rng.random() < 0.55)
            count = rng.poisson(1.6) if engaged and names else 0
            variant, looks, pitches = str(rng.choice([*HEARD_OUT])), [], []
            for number in range(count):
                name, began = str(rng.choice(names, p=appeal)), at + timedelta(seconds=2 + 7 * number)
                certainty = CERTAINTIES[rng.choice(3, p=[0.2, 0.7, 0.1])]
                looks.append(Look(began, name, rng.uniform(0.4, 1.2), certainty != "sure", certainty=certainty))
                pitches.append(Pitch(began, "pitch", variant, name, None, rng.random() < HEARD_OUT[variant]))
            tapped, stopped = bool(looks) and rng.random() < 0.3, engaged or rng.random() < 0.3
            journal.add_visit(Visit(at, 3 + 7 * len(looks), engaged, looks, int(tapped), stopped, pitches))
            if tapped:
                journal.add_tap(at, None, looks[-1].object)
    journal.flush()
