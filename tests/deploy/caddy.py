"""The real Caddyfile, run on loopback."""

import contextlib
import os
import socket
import ssl
import subprocess

from tests.deploy.files import DEPLOY
from tests.harness import Process, free_port, wait_for
from tests.tools import need_program

# These keep Caddy from touching the machine or the network. The idle timeout is a usual one for a proxy.
_CONFINED = """{
	admin off
	local_certs
	skip_install_trust
	auto_https disable_redirects
	default_bind 127.0.0.1
	grace_period 1s
	servers {
		protocols h1 h2
		timeouts {
			idle 60s
		}
	}
}
"""


class Caddy(Process):
    def __init__(self, folder, path="", caddyfile=DEPLOY / "Caddyfile"):
        self.folder = folder
        self.port = free_port()
        self.origin = f"https://127.0.0.1:{self.port}"
        self.url = self.origin + path
        self.environment = {"SITE_HOST": f"127.0.0.1:{self.port}", "SITE_PATH": path}
        self.environment |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Caddyfile").write_text(f'{_CONFINED}\nimport "{caddyfile}"\n')
        self._program = need_program("caddy")

    def command(self, verb):
        return [self._program, verb, "--config", str(self.folder / "Caddyfile")]

    def start(self, nodes):
        addresses = " ".join(f"127.0.0.1:{node.port}" for node in nodes)
        environment = os.environ | self.environment | {"SITE_NODES": addresses}
        with (self.folder / "caddy.log").open("a") as log:
            self.process = subprocess.Popen(self.command("run"), stdout=log, stderr=log, env=environment)
        self.tls = wait_for(self._handshake, "Caddy's certificate")
        return self

    def _handshake(self):
        """A context that trusts this Caddy's own authority, once it serves a certificate."""
        assert self.process.poll() is None, (self.folder / "caddy.log").read_text()
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as plain:
            context = ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")
            context.wrap_socket(plain, server_hostname="127.0.0.1").close()
            return context
        return None
