"""A stand-in robot: a 32-bit system with sshd, Python 2.7 and Aldebaran's own qi, in namespaces of its own.

It has no Python 3, no rsync and no network. NAOqi's part is played by the simulator, from outside its root.
Creating one needs root.
"""

import shutil
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from pepper_tools.deploy.host import debian_i386, wheels

PACKAGES = ["base-files", "bash", "coreutils", "dash", "gzip", "libcap2", "libsystemd0", "openssh-server", "procps"]
QI = ("qi==1.6.2", "--platform=manylinux1_i686", "--python-version=2.7")
MAIN_SUITE_ONLY = '--aptopt=APT::Default-Release "bullseye"'  # its security suite no longer serves i386
NAO = 1001


class StandIn:
    def __init__(self, folder, key, naoqi="2.5"):
        self.root = folder
        self._furnish(key)
        namespaces = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child"]
        self._process = subprocess.Popen([*namespaces, sys.executable, __file__, folder, naoqi], stdout=subprocess.PIPE)
        assert self._process.stdout.readline() == b"ready\n"
        pid = self._process.pid
        enter = f"nsenter --target {pid} --net --mount --pid=/proc/{pid}/ns/pid_for_children"
        self.in_its_network = ["nsenter", f"--target={pid}", "--net"]
        self.sshd = f"{enter} chroot {folder} /usr/sbin/sshd -i"

    def close(self):
        self._process.kill()
        self._process.communicate()
        shutil.rmtree(self.root)

    def _furnish(self, key):
        root, qi = self.root, wheels("qi", *QI) / "qi"
        shutil.copytree(debian_i386("bullseye", [*PACKAGES, "python2.7", "tar"], MAIN_SUITE_ONLY), root, symlinks=True)
        packages = root / "opt/aldebaran/lib/python2.7/site-packages"
        shutil.copytree(qi, packages / "qi", ignore=shutil.ignore_patterns("robot"))
        # The wheel brings a robot's whole C library; only its own libraries go on the loader's path here.
        start = packages / "qi/__init__.py"
        start.write_text(start.read_text().replace('sys.platform.startswith("linux")', "False"))
        shutil.copy(qi / "robot/_qi.so", packages)
        for pattern in ("libboost*", "libqi*", "libssl*", "libcrypto*", "libpython*", "libstdc++*"):
            for library in (qi / "robot").glob(pattern):
                shutil.copy(library, root / "usr/lib/i386-linux-gnu")
        (root / "usr/bin/python2").symlink_to("python2.7")
        for folder in ("run/sshd", "home/nao", "proc", "dev", "tmp"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        users = f"root:*:0:0::/:/bin/false\nsshd:*:99:99::/:/bin/false\nnao:*:{NAO}:{NAO}::/home/nao:/bin/bash\n"
        (root / "etc/passwd").write_text(users)
        (root / "etc/group").write_text(f"root:*:0:\nnao:*:{NAO}:\n")
        shutil.copy(key, root / "etc/ssh/host_key")
        shutil.copy(key.with_suffix(".pub"), root / "etc/ssh/authorized_keys")
        settings = "HostKey /etc/ssh/host_key\nAuthorizedKeysFile /etc/ssh/authorized_keys\nPasswordAuthentication no\n"
        settings += "PubkeyAcceptedKeyTypes ssh-ed25519,ssh-rsa\n"  # as OpenSSH 6.6, which knows no rsa-sha2
        (root / "etc/ssh/sshd_config").write_text(settings)


class ALServiceManager:
    """Restarts a service that dies, but not one that has died more than 5 times in 10 s."""

    __qi_threading__ = "multi"

    def __init__(self, root):
        self._root, self._declared, self._running = root, {}, {}

    def start(self, name):
        folder, command = self._declared[name]
        if name in self._running:
            raise RuntimeError("service already started")
        self._running[name] = self._spawn(folder, command)
        threading.Thread(target=self._supervise, args=[name, self._running[name]], daemon=True).start()

    def stop(self, name):
        if name not in self._declared:
            raise RuntimeError(f"Unknown service {name}")
        if not (process := self._running.pop(name, None)):
            raise RuntimeError("cannot stop service: service not started")
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()

    def isServiceRunning(self, name):
        return name in self._running

    def _spawn(self, folder, command):
        as_nao = [shutil.which("chroot"), f"--userspec={NAO}:{NAO}", self._root, "/usr/bin/env", "-C", folder]
        return subprocess.Popen([*as_nao, *command.split()], env={"HOME": "/home/nao"}, stdout=sys.stderr)

    def _supervise(self, name, process):
        crashes = []
        while process.wait() is not None and self._running.get(name) is process:
            crashes = [when for when in crashes if time.monotonic() - when < 10] + [time.monotonic()]
            if len(crashes) > 5:
                del self._running[name]
            else:
                process = self._running[name] = self._spawn(*self._declared[name])


class PackageManager:
    def __init__(self, root, services, life):
        self._root, self._services, self._life = root, services, life

    def _folder(self, uuid):
        return f"/home/nao/.local/share/PackageManager/apps/{uuid}"

    def install(self, path):
        with zipfile.ZipFile(f"{self._root}{path}") as package:
            manifest = ElementTree.fromstring(package.read("manifest.xml"))
            uuid = manifest.get("uuid")
            package.extractall(f"{self._root}{self._folder(uuid)}")  # which drops execute bits
        for service in manifest.iter("service"):
            name = f"{uuid}.{service.get('name')}"
            self._services._declared[name] = self._folder(uuid), service.get("execStart")
            if service.get("autorun") == "true":
                self._services.start(name)
        return True

    def hasPackage(self, uuid):
        return Path(f"{self._root}{self._folder(uuid)}").exists()

    def removePkg(self, uuid):
        if self._life._activity.startswith(f"{uuid}/"):
            self._life.stopFocus()
        shutil.rmtree(f"{self._root}{self._folder(uuid)}")


def boot(root, version):
    import numpy as np

    from pepper_app.site.parser import load_site
    from pepper_tools.sim.director import Director
    from pepper_tools.sim.host import serve
    from pepper_tools.sim.services import naoqi
    from pepper_tools.sim.world import WallClock, World

    script = f"""
        ip link set lo up
        ip address add 198.18.0.1/24 dev lo
        mount -t proc proc {root}/proc
        mount -t tmpfs tmpfs {root}/dev
        mknod -m 666 {root}/dev/null c 1 3
        mknod -m 666 {root}/dev/urandom c 1 9
        mkdir -m 1777 {root}/dev/shm
        mount -t tmpfs -o size=1200m,uid={NAO},gid={NAO},mode=755 tmpfs {root}/home/nao
    """
    subprocess.run(["sh", "-ec", script], check=True)
    site, rng = load_site("table"), np.random.default_rng(0)
    world = World(site, rng, WallClock())
    world.flap_is_open = True
    Director(world, site, rng)
    manager = ALServiceManager(root)
    services = naoqi(world, version)
    packages = PackageManager(root, manager, services["ALAutonomousLife"])
    services |= {"ALServiceManager": manager, "PackageManager": packages}
    session = serve(services, "tcp://127.0.0.1:9559")
    world.photograph()
    print("ready", flush=True)
    restart = Path(root) / "home/nao/restart-naoqi"
    while True:
        time.sleep(0.2)
        world.advance()
        world.flap_is_open = not (Path(root) / "home/nao/close-flap").exists()
        if restart.exists():
            session.close()
            time.sleep(3)
            session = serve(services, "tcp://127.0.0.1:9559")
            restart.unlink()


if __name__ == "__main__":
    boot(*sys.argv[1:])
