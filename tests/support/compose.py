"""What docker-compose.yml describes, run as plain processes on loopback."""

import re
import shutil
from pathlib import Path

import yaml

from tests.support.processes import Process, RedisProcess, ServerProcess, free_port

ROOT = Path(__file__).parent.parent.parent
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
HAPROXY = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


def environment_of(service, **dotenv):
    """What Compose gives the service when `.env` holds these variables."""

    def fill_in(value):
        return re.sub(r"\$\{(\w+):-(.*?)\}", lambda found: dotenv.get(found[1]) or found[2], value)

    reads_dotenv = any(file["path"] == ".env" for file in SERVICES[service].get("env_file", ()))
    written = {name: fill_in(value) for name, value in SERVICES[service]["environment"].items()}
    return (dotenv if reads_dotenv else {}) | written


class ProxyProcess(Process):
    get, is_ready = ServerProcess.get, ServerProcess.is_ready

    def __init__(self, folder, nodes):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ports = [self.port, *(node.port for node in nodes)]
        env = {name: f"127.0.0.1:{port}" for name, port in zip(environment_of("proxy"), ports, strict=True)}
        config = ROOT / SERVICES["proxy"]["volumes"][0].partition(":")[0]
        super().__init__([HAPROXY, "-db", "-n", 2000, "-f", config], folder, env)


class Stack:
    def __init__(self, start, **dotenv):
        """`start` is that fixture, and `dotenv` is what `.env` holds. Only addresses differ from the file."""
        self.redis = start(RedisProcess, *SERVICES["redis"]["command"][1:])
        here = {
            f"BATTLESHIP_{name}": "127.0.0.1" for name in ("HOST", "TRUSTED_PROXIES", "UNLIMITED_ADDRESSES")
        }
        self.nodes = [
            start(ServerProcess, redis_url=self.redis.url, env=environment_of(service, **dotenv) | here)
            for service in SERVICES
            if service.startswith("server")
        ]
        self.proxy = start(ProxyProcess, self.nodes)
