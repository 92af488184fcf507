"""Times what a store waits for: a tap, and a year's report."""

import http.client
import json
import subprocess
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from pepper_app.records.journal import Journal
from pepper_app.records.visit import Look, Visit
from pepper_app.robot.qi_link import import_qi
from pepper_app.site.parser import load_site
from pepper_app.web.pages import read_secret, tablet_key
from pepper_tools.bench.clips import COMMAND

VISITS_A_DAY, TAPS = 1000, 50


def store_figures() -> dict[str, float]:
    import_qi()
    with tempfile.TemporaryDirectory() as scratch:
        return tap_delays(Path(scratch)) | years_report(Path(scratch))


def tap_delays(data: Path) -> dict[str, float]:
    """Times taps until their behaviour has started, while `run` follows a simulated visitor."""
    processes = []

    def address_of(*arguments: str | Path) -> str:
        processes.append(
            subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        )
        assert processes[-1].stderr
        return next(word for word in processes[-1].stderr.readline().split() if "://" in word)

    try:
        robot = address_of("sim", "--listen", "tcp://127.0.0.1:0")
        host = address_of("run", "--robot", robot, "--site", "table", "--data", data).split("/")[2]
        path, body = (
            f"/tablet/tap?key={tablet_key(read_secret(data))}",
            json.dumps({"tile": "show-me", "product": "mug"}),
        )
        delays = []
        for _ in range(TAPS):
            time.sleep(0.23)
            with closing(http.client.HTTPConnection(host)) as connection:
                started = time.perf_counter()
                connection.request("POST", path, body, {"Content-Type": "application/json"})
                assert json.load(connection.getresponse())["started"]
                delays.append((time.perf_counter() - started) * 1000)
    finally:
        for process in reversed(processes):
            process.terminate()
            process.communicate()
    return {"tap_median_ms": float(np.median(delays)), "tap_worst_ms": max(delays)}


def years_report(folder: Path) -> dict[str, float]:
    path = folder / "year.sqlite"
    rng, journal, site = np.random.default_rng(0), Journal(path), load_site("table")
    journal.add_places(site)
    for day in range(365):
        opening = datetime(2026, 1, 1, 9) + timedelta(day)
        for hours, looks in zip(np.sort(rng.uniform(0, 10, VISITS_A_DAY)), rng.poisson(1.5, VISITS_A_DAY), strict=True):
            at = opening + timedelta(hours=hours)
            seen = [Look(at, thing.name, 1.0) for thing in site.objects[:looks]]
            journal.add_visit(Visit(at, 10, bool(seen), seen, taps=int(looks > 2)))
            if looks > 2:
                journal.add_tap(at, "show-me", seen[-1].object)
        journal.flush()
    started = time.perf_counter()
    subprocess.run([*COMMAND, "report", path, "--out", folder], check=True, stdout=subprocess.DEVNULL)
    return {"years_report_s": time.perf_counter() - started, "years_journal_mb": path.stat().st_size / 1e6}
