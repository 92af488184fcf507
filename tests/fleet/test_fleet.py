"""`pepper-app fleet`, against stand-ins on the loopback."""

import json
import os
import pty
import shutil
import stat
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from conftest import COMMAND
from fleet_stand_ins import PRICES, open_fleet

from pepper_app.cli.main import main
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site
from pepper_tools.fleet import link
from pepper_tools.fleet.fleet_file import Shop

OFFER = "when: {object: any}\nsteps:\n  - say: Two for one today.\n"
# It stands for `ssh -W 127.0.0.1:PORT USER@HOST`.
SSH = f"""#!{sys.executable}
import os, socket, sys, threading
if sys.argv[-1] != "nao@shop":
    sys.exit("ssh: connect to host: No route to host")
robot = socket.create_connection(("127.0.0.1", int(sys.argv[-2].partition(":")[2])))
sent = iter(lambda: os.read(0, 9999), b"")
threading.Thread(target=lambda: [robot.sendall(part) for part in sent], daemon=True).start()
for part in iter(lambda: robot.recv(9999), b""):
    os.write(1, part)
"""


@pytest.fixture
def shops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(PRICES.replace("€4", "€5"))
    with ExitStack() as stack:
        yield lambda count: open_fleet(stack, tmp_path, count)


@pytest.fixture
def fleet(capsys):
    def run(*arguments, status=0):
        capsys.readouterr()
        finished = main(["fleet", *map(str, arguments)])
        printed = capsys.readouterr()
        assert finished == status, printed
        assert "the-secret" not in printed.out + printed.err
        return printed

    return run


def tea_prices(shops):
    return [load_site(shop.path).products["Tea"].price for shop in shops]


def test_one_command_changes_a_price_in_thirty_shops_and_the_missing_three_get_it_next_time(shops, fleet, tmp_path):
    everyone = shops(30)
    *up, slow, off, also_off = everyone
    slow.answering.clear()
    off.switch_off(), also_off.switch_off()
    printed = fleet("push", "new.csv", "--yes", "--patience", 8, status=1).out
    assert printed.count("Tea, price: €4 -> €5") == 1
    assert "Took it (27)" in printed and "next push (3): Shop 28, Shop 29, Shop 30" in printed
    assert tea_prices(everyone) == ["€5"] * 27 + ["€4"] * 3

    slow.answering.set(), off.switch_on(), also_off.switch_on()
    (tmp_path / "new.csv").write_text("a draft, which nobody has pushed")
    asked = len(up[0].requests)
    assert "Took it (3)" in fleet("push", "--yes").out
    assert (tea_prices(everyone), len(up[0].requests)) == (["€5"] * 30, asked)
    assert [shop.site.objects[0].position for shop in everyone] == [shop.tea for shop in everyone]
    assert "No shop is waiting" in fleet("push").out
    assert {path.name for path in (tmp_path / "fleet.outbox").iterdir()} <= {"waiting.json", "lock"}


def test_what_waits_goes_with_the_next_files_and_a_later_list_wins(shops, fleet, tmp_path):
    on, off = shops(2)
    off.switch_off()
    (tmp_path / "pictures").mkdir()
    shutil.copy(PORTRAIT, tmp_path / "pictures" / "tea.jpg")
    (tmp_path / "offer.yaml").write_text(OFFER)
    (tmp_path / "thé.csv").write_text("Libellé;Tarif B;x;y;z\nTea;€6;1;1;1\n", "cp1252")
    fleet("push", "new.csv", "pictures", "--yes", status=1)
    assert json.loads(fleet("status", "--json", status=1).out)["shops"][1]["waiting"] == ["new.csv", "tea.jpg"]
    off.switch_on()
    columns = ("--column", "Libellé=name", "--column", "Tarif B=price")
    answers = json.loads(fleet("push", "thé.csv", "offer.yaml", *columns, "--yes", "--json").out)["shops"]
    assert [(one["outcome"], one["pictures"]) for one in answers] == [("changed", []), ("changed", ["Tea"])]
    for shop in (on, off):
        assert (shop.site.products["Tea"].price, shop.site.objects[0].position) == ("€6", shop.tea)
        assert shop.site.products["Tea"].image and "offer.yaml" in shop.path.read_text()
    assert "Had it already (2)" in fleet("push", "thé.csv").out


def test_nothing_changes_unconfirmed_or_by_halves(shops, fleet, tmp_path):
    everyone = shops(3)
    everyone[2].switch_off()
    printed = fleet("push", "new.csv", status=2)
    assert "€4 -> €5" in printed.out and "add --yes" in printed.err
    (tmp_path / "offer.yaml").write_text("on: nothing")
    assert "offer.yaml" in fleet("push", "new.csv", "offer.yaml", "--yes", status=2).out
    everyone[2].switch_on()
    assert "No shop is waiting" in fleet("push", "--yes").out
    assert tea_prices(everyone) == ["€4"] * 3

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    subprocess.run([*COMMAND, "fleet", "push", "new.csv", "--only", "south"], stdin=terminal, check=True)
    os.close(keyboard), os.close(terminal)
    assert tea_prices(everyone) == ["€5", "€4", "€5"]


def test_the_status_page_puts_the_worst_first(shops, fleet, tmp_path):
    everyone = shops(5)
    fleet("push", "new.csv", "--yes", "--only", "Shop 1")
    everyone[1].problems = {"neck": "The <neck> is hot."}
    everyone[3].secret = "another"
    lines = fleet("status", status=1).out.splitlines()
    assert lines[:2] == ["Shop 4: unreachable. " + link.MENDS[401], "Shop 2: fault. The <neck> is hot."]
    page = (tmp_path / "fleet.html").read_text()
    assert all(words in page for words in ("&lt;neck&gt;", "3b44f790f00e", "90% right", "<mark>new.csv</mark>"))
    assert "the-secret" not in page and "<mark>prices.csv" not in page


def test_the_report_gathers_the_journals_and_says_which_are_old_or_missing(shops, fleet, tmp_path):
    everyone = shops(3)
    for count, shop in enumerate(everyone, 1):
        shop.count_visits(count)
    everyone[2].switch_off()
    assert json.loads(fleet("report", "--json", status=1).out)["stopped"] == 3
    everyone[1].switch_off()
    everyone[0].count_visits(10)
    fleet("report", status=1)
    page = (tmp_path / "visitors-report.html").read_text()
    assert "<b>13</b>" in page and "The figures of Shop 2 end at" in page and "Shop 3 is left out" in page
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "journals").iterdir()} == {0o600}


def test_a_robot_is_reached_through_ssh(shops, fleet, tmp_path, monkeypatch):
    one, other = shops(2)
    (tmp_path / "ssh").write_text(SSH)
    (tmp_path / "ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    robots = f"- {{name: Shop 1, robot: 'nao@shop:{one.port}'}}\n- {{name: Shop 2, robot: nao@off}}"
    (tmp_path / "fleet.yaml").write_text(f"shops:\n{robots}")
    assert "through SSH (ssh: connect to host: No route to host)" in fleet("push", "new.csv", "--yes", status=1).out
    assert tea_prices([one, other]) == ["€5", "€4"]
    assert fleet("robots").out == "nao@shop\nnao@off\n"


def test_no_secret_crosses_the_internet_in_the_clear(monkeypatch):
    """Only the judgement is tried: nothing is looked up, and nothing is sent."""
    monkeypatch.setattr(link, "socket", SimpleNamespace(gethostbyname=lambda host: host))
    for address in ("10.8.0.31", "192.168.1.20", "100.64.0.7"):
        assert link.private_address(Shop("Lyon", address)) == address
    with pytest.raises(link.Failed, match="Write nao@"):
        link.private_address(Shop("Lyon", "1.2.3.4"))


@pytest.mark.parametrize(
    ("shops_text", "arguments", "message"),
    [
        ("[]", [], "no shops"),
        ("[{name: A, robot: pepper}]", [], "no robot's address"),
        ("[{name: A, robot: 'http://a/#the-secret'}]", [], "with no secret"),
        ("[{name: A, robot: 'nao@-oProxyCommand'}]", [], "no robot's address"),
        ("[{name: A, robot: nao@a}, {name: a, robot: nao@b}]", [], "two shops are called"),
        ("[{name: A, robot: nao@a}, {name: B, robot: 'http://A'}]", [], "same robot as A"),
        ("[{name: Lyon, robot: nao@a}]", ["--only", "Lyons"], "Did you mean 'lyon'"),
        ("[{name: A, robot: nao@a}]", ["absent.csv"], "no file at absent.csv"),
        ("[{name: A, robot: nao@a}]", ["new.csv", "old.txt"], "both product lists"),
        ("[{name: A, robot: nao@a}]", ["--encoding", "cp932"], "Name the list too"),
    ],
)
def test_a_mistake_gets_one_line(shops, fleet, tmp_path, shops_text, arguments, message):
    (tmp_path / "fleet.yaml").write_text(f"shops: {shops_text}")
    (tmp_path / "old.txt").touch()
    (line,) = fleet("push", *arguments, status=2).err.splitlines()
    assert message in line


def test_secrets_that_others_can_read_are_refused(shops, fleet, tmp_path):
    (shop,) = shops(1)
    (tmp_path / "fleet.secrets").chmod(0o640)
    assert "chmod 600" in fleet("status", status=2).err
    assert shop.requests == []
