"""The robot's end of deploy.sh, for its Python 2.7. It reads one line of JSON, and answers with one.

Under HOME, store/ holds each file once, named by its checksum, and each of releases/ is a tree of hard links into it.
Nothing that runs changes until the link `current` is swapped. data/ and logs/ belong to no release.
"""

import base64
import contextlib
import errno
import fcntl
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time

reload(sys).setdefaultencoding("utf-8")  # noqa: F821  (for file names with accents, whatever the locale)

HOME = "/home/nao/pepper-app"
PACKAGE, SERVICE = "pepper-app", "pepper-app.attention"
SITE = "data/site.yaml"
SPARE_BYTES = 100 * 10**6
FRAMES_WITHIN, WATCH_FOR = 45, 3  # seconds
MENDS = {errno.ENOSPC: "Delete something in /home/nao", errno.EACCES: "Log in as nao"}


class Problem(Exception):
    pass


def naoqi(service, method, *arguments):
    return session().service(service).call(method, *arguments, _async=True).value(60000)


def session(connected=[]):  # noqa: B006
    if not connected:
        sys.path.append("/opt/aldebaran/lib/python2.7/site-packages")
        try:
            import qi

            candidate = qi.Session()
            candidate.connect("tcp://127.0.0.1:9559", _async=True).value(10000)
        except (ImportError, RuntimeError):
            raise Problem("NAOqi does not answer there. Check that it is a Pepper, and wait until it has started.")
        connected.append(candidate)
    return connected[0]


def recall(name):
    """One of the notes that the application keeps in ALMemory."""
    try:
        return json.loads(naoqi("ALMemory", "getData", "PepperApp/" + name))
    except RuntimeError:
        return None


def remember(name, value):
    naoqi("ALMemory", "insertData", "PepperApp/" + name, json.dumps(value))


def first_line(error):
    return str(error).strip().partition("\n")[0]


def read(path):
    if os.path.isfile(path):
        with open(path, "rb") as file:
            return file.read()
    return None


def write(path, content):
    make_folder(os.path.dirname(path) or ".")
    with open(path + ".partial", "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.rename(path + ".partial", path)


def make_folder(path):
    if not os.path.isdir(path):
        os.makedirs(path)


def target(link):
    return os.readlink(link) if os.path.islink(link) else None


def point(link, release):
    if release:
        remove(link + ".partial")
        os.symlink(release, link + ".partial")
        os.rename(link + ".partial", link)
    else:
        remove(link)


def remove(path):
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)


def prepare(sizes):
    """Checks the robot, and answers with the files that it lacks."""
    if "sse4_2" not in read("/proc/cpuinfo"):
        raise Problem("Its processor lacks SSE4.2. This needs a Pepper with the Atom E3845.")
    session()
    intact = [name for name in os.listdir("store") if hashlib.sha256(read("store/" + name)).hexdigest() == name]
    missing = sorted(set(sizes) - set(intact))
    disk = os.statvfs(".")
    needed, free = sum(sizes[name] for name in missing) + SPARE_BYTES, disk.f_bavail * disk.f_frsize
    if free < needed:
        raise Problem(
            "It has %d MB free, and needs %d. Delete something in /home/nao." % (free // 10**6, needed // 10**6)
        )
    return missing


def receive():
    archive = tarfile.open(fileobj=sys.stdin, mode="r|gz")  # noqa: SIM115
    for member in archive:
        content = archive.extractfile(member).read()
        if hashlib.sha256(content).hexdigest() != member.name:
            raise Problem("A file does not match its checksum. Build or copy the bundle again.")
        write("store/" + member.name, content)


def activate(files, site):
    release = "releases/" + hashlib.sha256(json.dumps(files, sort_keys=True)).hexdigest()[:12]
    link_tree(files, release)
    try:
        run(release, "Its self-test failed", "doctor", "--self-test")
        if site:
            link_tree(site, "new-site")
        elif not read(SITE):
            write(SITE, "objects: []\n")
        run(release, "The site was refused", "check", "new-site/site.yaml" if site else SITE)
        secret()
        outcome = switch(release, site)
    finally:
        remove("new-site")
        for name in os.listdir("releases"):
            if "releases/" + name not in (target("current"), target("previous")):
                remove("releases/" + name)
    # The files of a release that failed stay until now, so that a retry is quick.
    for name in os.listdir("store"):
        if os.stat("store/" + name).st_nlink == 1:
            remove("store/" + name)
    return outcome


def link_tree(files, release):
    for name, sha256 in files.items():
        path, stored = os.path.join(release, str(name)), "store/" + sha256
        if not (os.path.exists(path) and os.path.samefile(path, stored)):
            make_folder(os.path.dirname(path))
            remove(path)
            os.chmod(stored, 0o500)
            os.link(stored, path)


def run(release, meaning, *arguments):
    command = [os.path.join(HOME, release, "bin/pepper-app")] + list(arguments)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    lines = process.communicate()[0].splitlines() or ["exit status %d" % process.returncode]
    if process.returncode:
        cause = [line for line in lines if line.startswith("FAIL")] + lines[-1:]
        raise Problem("%s, so nothing was changed: %s" % (meaning, " ".join(cause[0].split())))


@contextlib.contextmanager
def keeping_the_robot():
    """An application that stops meanwhile does not hand the robot back, so awareness gets no chance to turn it."""
    remember("Restarting", True)
    try:
        yield
    finally:
        remember("Restarting", None)


def hand_back():
    """Gives awareness and the abilities back, for an application that ended without doing so."""
    for call in recall("HandBack") or []:
        if call[0] != "ALMotion":
            attempt(*[str(part) if isinstance(part, unicode) else part for part in call])  # noqa: F821
    remember("HandBack", None)


def attempt(*call):
    try:
        naoqi(*call)
    except RuntimeError:
        pass


def switch(release, site):
    """`site` gives the checksums of files for data/. Each one that it replaces is kept beside it."""
    before, replaced = target("current"), []
    if recall("Position") is None:  # or else the application would take the place where the robot booted
        remember("Position", naoqi("ALMotion", "getRobotPosition", True))
    with keeping_the_robot():
        try:
            stop()
            for name in sorted(site, key=lambda name: name == "site.yaml"):
                path, content = os.path.join("data", str(name)), read("store/" + site[name])
                if read(path) not in (None, content):
                    write(path + ".previous", read(path))
                    replaced.append(path)
                write(path, content)
            start(release)
            fps = frames_a_second(FRAMES_WITHIN)
            cause = "no frames flowed; see --logs"
        except (RuntimeError, EnvironmentError) as error:
            fps, cause = 0, first_line(error)
        if not fps:
            raise Problem("It did not start (%s), %s." % (cause, go_back(before, replaced)))
    if before != release:
        point("previous", before)
    return "%s runs, at %.0f frames a second" % (os.path.basename(release), fps)


def go_back(release, replaced):
    """Says how it went. It raises nothing, so as not to hide why the new release failed."""
    try:
        for path in replaced:
            os.rename(path + ".previous", path)
        point("current", release)  # first, so that a restart of the robot mends whatever fails here
        stop()
        if release:
            start(release)
            if not frames_a_second(FRAMES_WITHIN):
                raise RuntimeError("no frames flowed")
            return "so %s runs again" % os.path.basename(release)
        remove_package()
        hand_back()
        return "so it was removed"
    except (RuntimeError, EnvironmentError) as error:
        return "and going back failed too (%s). Restart the robot, and deploy again" % first_line(error)


def start(release):
    point("current", release)
    package = os.path.join(HOME, release, "pepper-app.pkg")
    if read(package) != read("installed.pkg") or not naoqi("PackageManager", "hasPackage", PACKAGE):
        remove_package()
        if recall("HandBack"):  # our activity has ended with its package, and that has set awareness going
            attempt("ALBasicAwareness", "setTrackingMode", "Head")
        write("installed.pkg", read(package))
        if not naoqi("PackageManager", "install", package):
            raise RuntimeError("NAOqi refused the package")
    order("start", "already started")


def order(verb, harmless):
    """NAOqi raises if the service is as asked already. Asking first would not do, as autorun may start it meanwhile."""
    try:
        naoqi("ALServiceManager", verb, SERVICE)
    except RuntimeError as error:
        if harmless not in str(error):
            raise


def running():
    return naoqi("PackageManager", "hasPackage", PACKAGE) and naoqi("ALServiceManager", "isServiceRunning", SERVICE)


def stop():
    if naoqi("PackageManager", "hasPackage", PACKAGE):
        order("stop", "not started")
    deadline = time.time() + 20
    while running() and time.time() < deadline:
        time.sleep(0.2)


def remove_package():
    stop()
    if naoqi("PackageManager", "hasPackage", PACKAGE):
        naoqi("PackageManager", "removePkg", PACKAGE)


def frames_a_second(patience):
    """Zero, unless one and the same process goes on counting frames for some seconds."""
    first, deadline = {}, time.time() + patience
    while time.time() < deadline:
        report = recall("Status")
        if report:
            since, frames = first.setdefault(report["pid"], (time.time(), report["frames"]))
            if report["frames"] >= frames + 2 and time.time() - since >= WATCH_FOR:
                return (report["frames"] - frames) / (time.time() - since)
        time.sleep(0.25)
    return 0


def rollback():
    if not target("previous"):
        raise Problem("There is no earlier release to go back to.")
    return switch(target("previous"), {})


def status():
    if not target("current"):
        raise Problem("pepper-app is not installed. Deploy it.")
    release = os.path.basename(target("current"))
    if not running():
        raise Problem("%s is installed, but stopped. Deploy again, or restart the robot." % release)
    fps = frames_a_second(8)
    if not fps:
        raise Problem("%s is installed, but no frames flow. See --logs." % release)
    return "%s runs, at %.0f frames a second" % (release, fps)


def first_day():
    """The application makes way while the checks move the robot."""
    if not target("current"):
        raise Problem("pepper-app is not installed. Deploy it.")
    was_running, report = running(), "logs/first-day.json"
    remove(report)
    with keeping_the_robot():
        stop()
        try:
            command = [os.path.join(HOME, "current/bin/pepper-app"), "first-day", "--out", report]
            printed = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).communicate()[0]
        finally:
            if was_running:
                order("start", "already started")
                frames_a_second(FRAMES_WITHIN)  # so that it is at work again when the command ends
            else:
                hand_back()
    if not read(report):
        raise Problem("The checks did not finish (%s). Deploy again." % printed.strip().rpartition("\n")[2])
    return read(report)


def secret():
    if not read("data/secret"):
        write("data/secret", base64.urlsafe_b64encode(os.urandom(18)))
    return read("data/secret").strip()


def logs():
    lines = (read("logs/pepper-app.log") or "the log is empty").decode("utf-8", "replace").splitlines()
    return "\n".join([""] + lines[-200:])


def uninstall():
    remember("Restarting", None)
    remove_package()
    hand_back()
    for name in os.listdir("."):
        if name not in ("data", "logs"):
            remove(name)
    return "uninstalled; the site, the journal and the logs are kept in " + HOME


def main(action):
    # A switch that has begun must end, or be undone, even if the connection drops.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    arguments = json.loads(sys.stdin.readline())
    os.umask(0o077)
    try:
        for folder in ("store", "releases", "data", "logs"):
            make_folder(os.path.join(HOME, folder))
        os.chdir(HOME)
        if action not in ("status", "logs", "secret"):
            fcntl.flock(os.open(HOME, os.O_RDONLY), fcntl.LOCK_EX)  # one deployment at a time
        answer = [globals()[action](**arguments), None]
    except Problem as problem:
        answer = [None, str(problem)]
    except RuntimeError as error:
        answer = [None, "NAOqi refused (%s). Restart the robot, and try again." % first_line(error)]
    except (EnvironmentError, tarfile.TarError) as error:
        mend = MENDS.get(getattr(error, "errno", None), "Try again")
        answer = [None, "%s. %s." % (first_line(error), mend)]
    sys.stdout.write("\nANSWER " + json.dumps(answer) + "\n")
    sys.stdout.flush()
    os._exit(0)  # qi's threads can hang an orderly exit


main(sys.argv[1])
