"""Real Elasticsearch, PostgreSQL, PgBouncer and MediaWiki on loopback, for the tests and the benchmarks.

`python scripts/servers.py` starts the first two, prints their variables, and stops them on Ctrl-C.
"""

import contextlib
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

VERSION = "8.19.21"
ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}:zip"
SHA256 = "215d5f3dbf0609a149f6218a9e47b6ae2df34ebbff3c5754e35f15a5e5393c8a"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "topicsig-tests"
NOBODY = 65534
# Neither server starts as root.
AS_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


class Unavailable(Exception):
    """A program that the server needs is not installed."""


def program(name, *patterns):
    found = [shutil.which(name), *(path for pattern in patterns for path in sorted(Path("/").glob(pattern))[::-1])]
    if not any(found):
        raise Unavailable(f"{name} is not installed. Run scripts/test, which installs it or says how.")
    return Path(next(filter(None, found))).resolve()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def distribution():
    archive = CACHE / f"elasticsearch-{VERSION}.zip"
    if not archive.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            fetch = ["-B", "-q", "dependency:copy", f"-DoutputDirectory={folder}", f"-Dartifact={ARTIFACT}"]
            subprocess.run([program("mvn"), *fetch], check=True, cwd=folder)
            Path(folder, archive.name).replace(archive)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        raise RuntimeError(f"{archive} has the wrong checksum. Delete it.")
    return archive


class Server:
    """A process with a folder of its own. It can be stopped and started again on the same port."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="topicsig-server-"))
        self.port = free_port()
        self.environment = dict(os.environ)
        self.process = None

    def hand_over(self):
        if AS_USER:
            for path in [self.folder, *self.folder.rglob("*")]:
                os.chown(path, NOBODY, NOBODY, follow_symlinks=False)

    def run(self, *command):
        self.hand_over()
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True, **AS_USER)
        if done.returncode:
            raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")

    def launch(self):
        self.hand_over()
        with (self.folder / "output.log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(),
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **AS_USER,
            )

    def wait(self):
        deadline = time.monotonic() + 180
        while not self.ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server did not start:\n" + (self.folder / "output.log").read_text()[-3000:])
            time.sleep(0.1)

    def start(self):
        self.launch()
        self.wait()

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, kill=False):
        if self.process and self.process.poll() is None:
            if kill:
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                self.process.send_signal(self.stop_signal)
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(kill=self.stop_signal == signal.SIGTERM)
        shutil.rmtree(self.folder, ignore_errors=True)


class Elasticsearch(Server):
    def __init__(self, settings=None, heap=None):
        """With no `heap` it is for a test: small, and without the compiler that only pays in a long run."""
        java, archive = program("java"), distribution()
        super().__init__()
        with zipfile.ZipFile(archive) as files:
            files.extractall(self.folder)
        self.home = self.folder / f"elasticsearch-{VERSION}"
        for script in (self.home / "bin").iterdir():
            script.chmod(0o755)
        self.environment["ES_JAVA_HOME"] = os.environ.get("ES_JAVA_HOME", str(java.parent.parent))
        (self.folder / "tmp").mkdir()
        options = f"-Xms{heap} -Xmx{heap}" if heap else "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
        self.environment |= {"ES_JAVA_OPTS": options, "ES_TMPDIR": str(self.folder / "tmp")}
        self.settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "xpack.security.enabled": "false",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            **(settings or {}),
        }
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        lines = [f"{name}: {value}\n" for name, value in self.settings.items() if value is not None]
        (self.home / "config/elasticsearch.yml").write_text("".join(lines))
        return [self.home / "bin/elasticsearch"]

    def ready(self):
        if self.url.startswith("https"):
            return "] started" in (self.folder / "output.log").read_text()
        try:
            urllib.request.urlopen(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s", timeout=60).close()
        except OSError:
            return False
        return True


def cluster(heap=None):
    """Two nodes, not yet started. The second holds data alone, so the cluster outlives it."""
    port = free_port()
    shared = {"discovery.type": None, "discovery.seed_hosts": f'["127.0.0.1:{port}"]'}
    first = {"node.name": "first", "transport.port": port, "cluster.initial_master_nodes": "[first]"}
    return Elasticsearch(shared | first, heap), Elasticsearch(shared | {"node.roles": "[data]"}, heap)


class Postgres(Server):
    stop_signal = signal.SIGINT  # a fast shutdown

    def __init__(self):
        self.bin = program("initdb", "usr/lib/postgresql/*/bin/initdb").parent
        super().__init__()
        (self.folder / "password").write_text("test-secret")
        options = ["-E", "UTF8", "--locale=C", "-U", "topicsig", "-A", "scram-sha-256", "--pwfile=password"]
        self.run(self.bin / "initdb", *options, "-D", "data")
        self.url = f"postgresql://topicsig:test-secret@127.0.0.1:{self.port}/postgres"

    def command(self):
        return [self.bin / "postgres", "-D", "data", "-p", str(self.port), "-k", self.folder, "-h", "127.0.0.1"]

    def ready(self):
        return subprocess.run([self.bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]).returncode == 0


class PgBouncer(Server):
    """In transaction mode, with one connection to the PostgreSQL at this address."""

    def __init__(self, url):
        self.program = program("pgbouncer", "usr/sbin/pgbouncer")
        super().__init__()
        behind = urllib.parse.urlsplit(url)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={behind.hostname} port={behind.port} user={behind.username} "
            f"password={behind.password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        self.url = f"postgresql://{behind.username}@127.0.0.1:{self.port}{behind.path}"

    def command(self):
        return [self.program, "pgbouncer.ini"]


class MediaWiki(Server):
    """Debian's MediaWiki on SQLite, in Chinese, with these pages by title."""

    CODE = Path("/usr/share/mediawiki")

    def __init__(self, pages):
        self.php = program("php")
        if not self.CODE.exists():
            raise Unavailable("mediawiki is not installed. Run scripts/test, which installs it or says how.")
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}/api.php"
        self.environment["MW_CONFIG_FILE"] = str(self.folder / "LocalSettings.php")
        options = "--dbtype sqlite --lang zh --extensions TextExtracts --pass a-test-password"
        options += f" --server http://127.0.0.1:{self.port}"
        self._script(
            "install",
            *options.split(),
            "--scriptpath=",
            "--dbpath",
            self.folder,
            "--confpath",
            self.folder,
            "Test",
            "Admin",
        )
        with (self.folder / "LocalSettings.php").open("a") as settings:
            settings.write(f"$wgCacheDirectory = '{self.folder}/cache';\n")
        for title, text in pages.items():
            (self.folder / f"{title}.txt").write_text(text, "utf-8")
        self._script("importTextFiles", *(f"./{title}.txt" for title in pages))
        self._script("rebuildtextindex")

    def _script(self, name, *arguments):
        self.run(self.php, self.CODE / f"maintenance/{name}.php", *arguments)

    def command(self):
        return [self.php, "-S", f"127.0.0.1:{self.port}", "-t", self.CODE]


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Elasticsearch(heap="2g") as elasticsearch, Postgres() as postgres:
        print(f"export TOPICSIG_ELASTICSEARCH_URL={elasticsearch.url}")
        print(f"export TOPICSIG_POSTGRES_URL={postgres.url}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            signal.pause()
