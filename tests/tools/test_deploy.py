"""deploy.sh. The slow tests run it against the stand-in robot."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from conftest import DEPLOY, eventually
from stand_in import StandIn

from pepper_app.errors import UserError
from pepper_app.robot.life import OUR_ACTIVITY
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import EXAMPLES
from pepper_tools.deploy.robot import LISTING, Release, checksum
from pepper_tools.deploy.site_files import site_files

SERVICE = "packages/pepper_app/cli/service.py"
LOG = "pepper-app/logs/pepper-app.log"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a robot"),
        (["nao:secret@pepper"], "with no password"),
        (["--", "-oProxyCommand=x"], "named nao@HOST"),
        (["--site", "nowhere.yaml", "pepper"], "no nowhere.yaml"),
        (["--bundle", __file__, "pepper"], "not a whole tar archive"),
        (["--bundle", ".", "pepper"], "no bundle"),
        (["--status", "--site", __file__, "pepper"], "takes only robots"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, message):
    finished = subprocess.run([DEPLOY, *arguments], capture_output=True, text=True, cwd=tmp_path)
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 2
    assert message in line
    assert "secret" not in line


@pytest.mark.parametrize(("programs", "message"), [([], "lacks mmdebstrap"), (["mmdebstrap"], "holds other files")])
def test_the_build_names_what_it_lacks_and_spares_a_folder_in_use(tmp_path, programs, message):
    for name, program in {"python3": sys.executable, "dirname": shutil.which("dirname")}.items():
        (tmp_path / name).symlink_to(program)
    for name in programs:
        (tmp_path / name).symlink_to(shutil.which("false"))
    finished = subprocess.run(
        [DEPLOY, "--build-only", tmp_path], capture_output=True, text=True, env={"PATH": tmp_path}
    )
    assert message in finished.stderr
    assert (tmp_path / "python3").exists()


def test_the_behaviour_starts_and_stops_the_service_that_the_manifest_declares():
    package = DEPLOY.parent / "behaviors" / "naoqi"
    manifest, box = (ElementTree.parse(package / name).getroot() for name in ("manifest.xml", "behavior.xar"))
    calls = []

    def refuse(message):
        def order(name):
            calls.append(name)
            raise RuntimeError(message)

        return order

    manager = SimpleNamespace(start=refuse("service already started"), stop=refuse("service not started"))

    class GeneratedClass:
        def session(self):
            return SimpleNamespace(service={"ALServiceManager": manager}.get)

        def onStopped(self):
            calls.append("done")

    script = {"GeneratedClass": GeneratedClass}
    exec("".join(content.text or "" for content in box.iterfind(".//{*}content")), script)
    script["MyClass"]().onInput_onStart()
    script["MyClass"]().onInput_onStop()
    service = f"{manifest.get('uuid')}.{manifest.find('services/service').get('name')}"
    assert calls == [service, service, "done"], "it holds the focus until it is stopped"
    assert f"{manifest.get('uuid')}/{manifest.find('contents/behaviorContent').get('path')}" == OUR_ACTIVITY


def test_it_uploads_exactly_the_files_that_the_site_uses(tmp_path):
    pictures = ["mug, blue.jpg", "tea.jfif"]
    for name in [*pictures, "costs.xlsx", "unused.jpg"]:
        shutil.copy(PORTRAIT, tmp_path / name)
    (tmp_path / "list.csv").write_text('name,image,note\nmug,"mug, blue.jpg",unused.jpg\ntea,tea.jfif,\n')
    (tmp_path / "shop.yaml").write_text("catalogue: list.csv  # from costs.xlsx\n")
    files = site_files(tmp_path / "shop.yaml", tmp_path / "a bundle that cannot run here")
    assert files == {"site.yaml": tmp_path / "shop.yaml"} | {name: tmp_path / name for name in ["list.csv", *pictures]}
    (tmp_path / "shop.yaml").write_text("objcts: []")
    with pytest.raises(UserError, match="Did you mean 'objects'"):
        site_files(tmp_path / "shop.yaml", tmp_path)


class Lab:
    """A workstation whose ssh leads to stand-ins, and nowhere else."""

    def __init__(self, folder, bundle):
        self.folder, self.bundle, self.key = folder, bundle, folder / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.key], check=True)
        (folder / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/config "$@"\n')
        (folder / "ssh").chmod(0o755)
        self.robot = StandIn(folder / "pepper", self.key)
        self.route(pepper=self.robot.sshd)

    def route(self, **commands):
        hosts = "".join(f"Host {name}\n  ProxyCommand {command}\n" for name, command in commands.items())
        rest = f"ProxyCommand false\n  User nao\n  IdentityFile {self.key}\n  UserKnownHostsFile {self.folder}/known"
        (self.folder / "config").write_text(f"{hosts}Host *\n  {rest}\n")

    def deploy(self, *arguments, status=0):
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        finished = subprocess.run(
            [DEPLOY, *arguments], capture_output=True, text=True, env=environment, input="", cwd=self.folder
        )
        assert finished.returncode == status, finished.stdout + finished.stderr
        print(finished.stdout)
        return finished.stderr if status == 2 else finished.stdout

    def shell(self, command):
        return subprocess.run([self.folder / "ssh", "pepper", command], capture_output=True, text=True, input="").stdout

    def fetch(self, path, body=None, secret="", as_tablet=False):
        """From inside the stand-in's network namespace, where the tablet's link is an address on its loopback."""
        head, source = ("198.18.0.1", "198.18.0.2") if as_tablet else ("127.0.0.1", "127.0.0.1")
        headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        script = (
            f"import http.client as h; c = h.HTTPConnection({head!r}, 8080, source_address=({source!r}, 0));"
            f"c.request({'POST' if body else 'GET'!r}, {path!r}, {body and json.dumps(body)!r}, {headers!r});"
            "r = c.getresponse(); print(r.status, r.read().decode())"
        )
        return subprocess.check_output([*self.robot.in_its_network, sys.executable, "-c", script], text=True)

    def naoqi(self, *call):
        script = (
            "import json; from pepper_app.robot.qi_link import QiLink; link = QiLink('tcp://127.0.0.1:9559');"
            f"print(json.dumps(link.call(*{call!r}, timeout=30)), flush=True); link.close()"
        )
        return json.loads(subprocess.check_output([*self.robot.in_its_network, sys.executable, "-c", script]))

    def running(self):
        return re.fullmatch(r"nao@pepper: (\w+) runs, at \d+ frames a second\n", self.deploy("--status", "pepper"))[1]

    def follows_gaze(self):
        glances, deadline = self.shell(f"cat {LOG}").count("target_reached"), time.monotonic() + 180
        while self.shell(f"cat {LOG}").count("target_reached") == glances:
            assert time.monotonic() < deadline, self.shell(f"tail {LOG}")
            time.sleep(1)

    def variant(self, name, edit, path=SERVICE):
        """Another release: the bundle with one file edited."""
        root = shutil.copytree(self.bundle, self.folder / name, copy_function=os.link)
        content, files = edit((root / path).read_bytes()), json.loads((root / LISTING).read_text())
        for changed in (path, LISTING):
            (root / changed).unlink()
        (root / path).write_bytes(content)
        (root / LISTING).write_text(json.dumps(files | {path: checksum(root / path)}))
        return root


def megabytes(report):
    return float(re.search(r"([\d.]+) MB uploaded", report)[1])


@pytest.fixture(scope="module")
def lab(tmp_path_factory, bundle):
    if os.geteuid():
        pytest.skip("The stand-in robot needs root, for its namespaces")
    lab = Lab(tmp_path_factory.mktemp("lab"), bundle)
    with closing(lab.robot):
        lab.first_report = lab.deploy("--bundle", bundle, "--site", EXAMPLES / "table.yaml", "nao@pepper")
        yield lab


def with_another_file(package):
    with zipfile.ZipFile(changed := io.BytesIO(package), "a") as archive:
        archive.writestr("new", "")
    return changed.getvalue()


@pytest.mark.slow
def test_the_walk_from_install_to_uninstall(tmp_path, bundle):
    """With the flap closed, so that awareness turns the base whenever it gets the chance."""
    if os.geteuid():
        pytest.skip("The stand-in robot needs root, for its namespaces")
    lab, stop = Lab(tmp_path, bundle), ("ALServiceManager", "stop", "pepper-app.attention")

    def heading():
        return lab.naoqi("ALMotion", "getRobotPosition", True)[2]

    with closing(lab.robot):
        lab.deploy("--bundle", bundle, "--site", EXAMPLES / "table.yaml", "pepper")
        first, upgrade = lab.running(), lab.variant("repackaged", with_another_file, "pepper-app.pkg")
        assert lab.naoqi("ALAutonomousLife", "focusedActivity") == OUR_ACTIVITY
        lab.shell("touch close-flap")

        lab.deploy("--bundle", upgrade, "pepper")
        assert lab.running() != first
        assert "new" in lab.shell("ls .local/share/PackageManager/apps/pepper-app").split()
        assert heading() == 0, "an upgrade leaves awareness no gap"

        lab.naoqi(*stop)
        assert "stopped" in lab.deploy("--status", "pepper", status=1)
        eventually(lambda: heading() > 0.5)
        lab.deploy("--bundle", upgrade, "pepper")
        turned = heading()
        lab.follows_gaze()
        assert heading() == pytest.approx(turned, abs=0.01), "it allows for the turn, and drives no wheel"
        assert "moved" not in lab.shell("ls pepper-app/data")

        lab.deploy("--rollback", "pepper")
        assert lab.running() == first

        lab.deploy("--first-day", "pepper")
        report = (tmp_path / "first-day-pepper.json").read_text()
        assert "32-bit" in report and "points in" in report
        assert lab.shell("cat pepper-app/data/secret") not in report
        assert lab.running() == first

        lab.naoqi(*stop)
        lab.deploy("--uninstall", "pepper")
        assert lab.shell("ls pepper-app").split() == ["data", "logs"]
        assert not lab.naoqi("ALBasicAwareness", "isAwarenessPaused")
        assert lab.naoqi("ALBasicAwareness", "isEnabled")
        assert lab.naoqi("ALBasicAwareness", "getTrackingMode") == "BodyRotation"
        assert lab.naoqi("ALAutonomousLife", "getAutonomousAbilityEnabled", "AutonomousBlinking")


@pytest.mark.slow
class TestOnTheStandIn:
    def test_the_deployed_application_follows_gaze_through_the_relay(self, lab):
        assert lab.shell("command -v python3 rsync python2; id -un") == "/usr/bin/python2\nnao\n"
        assert megabytes(lab.first_report) < 250
        lab.follows_gaze()
        assert "target_reached" in lab.deploy("--logs", "pepper")
        resident = sum(map(int, lab.shell("ps -o rss= -p $(pgrep -d, -f '[m] pepper_app|[r]elay.py')").split()))
        print(f"{resident / 1000:.0f} MB resident")
        assert 50_000 < resident < 300_000

    def test_the_shop_runs_there_too(self, lab):
        link = lab.deploy("--staff-link", "pepper").split()[-1]
        assert link.startswith("http://pepper:8080/#")
        secret = link.partition("#")[2]
        assert secret not in lab.deploy("--logs", "pepper")
        assert lab.fetch("/api/health").startswith("401")
        assert lab.fetch("/tablet/screen").startswith("401")
        assert "keeps no pictures" in lab.fetch("/tablet/screen", as_tablet=True)
        assert "true" in lab.fetch("/tablet/tap", {"tile": "show-me", "product": "jar"}, as_tablet=True)
        eventually(lambda: '"object": "jar", "asked": true' in lab.shell(f"cat {LOG}"))
        assert lab.fetch("/api/objects", {"name": "thé", "x": 0.7, "y": 0.7, "z": 0.75}, secret).startswith("204")
        assert "thé" in lab.shell("cat pepper-app/data/site.yaml")
        assert "What drew attention" in lab.fetch("/api/report/report.html", secret=secret)
        assert "<canvas" in lab.fetch("/")

    def test_a_fleet_fetches_its_secret_and_changes_a_price_through_ssh(self, lab, cli, tmp_path, monkeypatch):
        monkeypatch.setenv("PATH", f"{lab.folder}:{os.environ['PATH']}")
        (tmp_path / "fleet.yaml").write_text("shops: [{name: Lyon, robot: nao@pepper}]")
        (tmp_path / "prices.csv").write_text("name,price\nmug,€5\n")
        cli("fleet", "login")
        assert (tmp_path / "fleet.secrets").stat().st_mode & 0o777 == 0o600
        assert "Took it (1): Lyon" in cli("fleet", "push", "prices.csv", "--yes").stdout
        assert "prices.csv" in lab.shell("cat pepper-app/data/site.yaml")
        assert json.loads(cli("fleet", "report", "--json").stdout)["stores"][0]["name"] == "Lyon"

    def test_a_site_travels_with_the_files_that_it_names(self, lab, tmp_path):
        (tmp_path / "photos").mkdir()
        shutil.copy(PORTRAIT, tmp_path / "photos" / "thé vert.jpg")
        (tmp_path / "private.jpg").touch()
        (tmp_path / "our list.csv").write_text("name;image\nmug;photos\\thé vert.jpg\n")
        (tmp_path / "shop.yaml").write_text(
            (EXAMPLES / "table.yaml").read_text() + "catalogue: our list.csv\ntimezone: Europe/Paris"
        )
        lab.deploy("--bundle", lab.bundle, "--site", tmp_path / "shop.yaml", "pepper")
        assert "thé vert.jpg" in lab.shell(
            "pepper-app/current/bin/pepper-app check --json pepper-app/data/site.yaml"
        ).encode().decode("unicode_escape")
        assert "private" not in lab.shell("ls pepper-app/data")

    def test_doctor_runs_beside_the_service(self, lab):
        report = json.loads(lab.shell("pepper-app/current/bin/pepper-app doctor --json"))
        details = {check["check"]: check["detail"] for check in report["checks"]}
        assert report["ok"], report
        assert "ncnn" in details["models"]
        assert "frames a second" in details["camera"]
        assert lab.running()

    @pytest.mark.parametrize(
        "harm", ["pkill -9 -f '[r]elay.py'", "pkill -9 -f '[m] pepper_app'", "touch restart-naoqi"]
    )
    def test_it_comes_back(self, lab, harm):
        before = lab.shell("pgrep -f '[r]elay.py'")
        lab.shell(harm)
        time.sleep(5)
        lab.follows_gaze()
        (relay,) = lab.shell("pgrep -f '[r]elay.py'").split()
        assert relay != before.strip()

    def test_an_upgrade_is_small_keeps_the_data_and_can_be_rolled_back(self, lab):
        kept = "cat pepper-app/data/site.yaml pepper-app/data/secret; ls -i pepper-app/data/journal.sqlite"
        before, data = lab.running(), lab.shell(kept)
        archive = shutil.make_archive(
            lab.folder / "upgrade", "tar", lab.variant("upgrade", lambda code: code + b"# new\n")
        )
        assert megabytes(lab.deploy("--bundle", archive, "pepper")) < 1
        assert lab.running() != before
        assert lab.shell(kept) == data
        lab.deploy("--rollback", "pepper")
        assert lab.running() == before

    @pytest.mark.parametrize(
        ("path", "edit", "message"),
        [
            ("packages/pepper_app/models/gaze.bin", lambda weights: weights[:1000], "self-test failed"),
            (SERVICE, lambda code: code + b"raise SystemExit(1)\n", "runs again"),
        ],
        ids=["model", "service"],
    )
    def test_a_broken_release_leaves_the_previous_one_and_its_site(self, lab, path, edit, message):
        before, broken = lab.running(), lab.variant(f"broken-{Path(path).stem}", edit, path)
        site = lab.shell("cat pepper-app/data/site.yaml")
        assert message in lab.deploy("--bundle", broken, "--site", EXAMPLES / "store.yaml", "pepper", status=1)
        assert lab.running() == before
        assert lab.shell("cat pepper-app/data/site.yaml") == site

    def test_a_broken_site_never_replaces_a_working_one(self, lab, tmp_path):
        (tmp_path / "site.yaml").write_text("objcts: []")
        assert "Did you mean 'objects'" in lab.deploy(
            "--bundle", lab.bundle, "--site", tmp_path / "site.yaml", "pepper", status=2
        )
        assert "mug" in lab.shell("cat pepper-app/data/site.yaml")

    def test_an_upload_cut_at_any_step_leaves_the_previous_release_running(self, lab):
        upload = 500_000
        before, bigger = lab.running(), lab.variant("cut", lambda _: os.urandom(upload), "licences/libc6")
        # The robot's check and the order to activate each list every file, so they grow with the bundle.
        release = Release(bigger)
        check = len(json.dumps({sha256: path.stat().st_size for sha256, path in release.paths.items()}))
        halfway_through = {
            "log in": 1_000,
            "`prepare`": check // 2,
            "`receive`": check + upload // 2,
            "`activate`": check + upload + len(json.dumps(release.files)) // 2,
        }
        for step, allowed in halfway_through.items():
            cut = f"sh -c 'dd bs=1 count={allowed} status=none | {lab.robot.sshd}'"
            lab.route(pepper=lab.robot.sshd, flaky=cut)
            report = lab.deploy("--bundle", bigger, "flaky", status=1)
            assert "FAILED" in report and step in report
            assert lab.running() == before
        assert megabytes(lab.deploy("--bundle", bigger, "pepper")) == 0, "what arrived whole is not sent again"

    def test_a_full_disk_leaves_the_previous_release_running(self, lab):
        before = lab.running()
        lab.shell("cat /dev/urandom > filler")
        try:
            assert "MB free" in lab.deploy(
                "--bundle", lab.variant("full", lambda code: code + b"#\n"), "pepper", status=1
            )
            assert lab.running() == before
        finally:
            lab.shell("rm filler")

    def test_several_robots_get_a_line_each_and_one_failure_fails_the_whole(self, lab):
        with closing(StandIn(lab.folder / "second", lab.key, "2.9")) as second:
            lab.route(pepper=lab.robot.sshd, second=second.sshd)
            report = lab.deploy("--bundle", lab.bundle, "pepper", "second", "absent", status=1)
        outcomes = {line.partition(":")[0]: "FAILED" in line for line in report.splitlines()}
        assert outcomes == {"nao@pepper": False, "nao@second": False, "nao@absent": True}

    def test_an_rsa_key_is_refused_with_advice(self, lab):
        subprocess.run(["ssh-keygen", "-q", "-t", "rsa", "-N", "", "-f", lab.folder / "rsa"], check=True)
        with (lab.robot.root / "etc/ssh/authorized_keys").open("a") as keys:
            keys.write((lab.folder / "rsa.pub").read_text())
        usual, lab.key = lab.key, lab.folder / "rsa"
        lab.route(pepper=lab.robot.sshd)
        try:
            assert "ed25519" in lab.deploy("--status", "pepper", status=1)
        finally:
            lab.key = usual
            lab.route(pepper=lab.robot.sshd)

    def test_uninstalling_keeps_the_data(self, lab):
        lab.deploy("--uninstall", "pepper")
        assert lab.shell("ls pepper-app; pgrep -f '[m] pepper_app|[r]elay.py'").split() == ["data", "logs"]
        assert "mug" in lab.shell("cat pepper-app/data/site.yaml")
        assert "not installed" in lab.deploy("--status", "pepper", status=1)
