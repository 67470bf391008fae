"""Reads the files in deploy/, and runs the tools that check them."""

import json
import os
import re
import subprocess

import yaml

from tests.harness import ROOT
from tests.tools import need_program

DEPLOY = ROOT / "deploy"


def run(*command, environment=None, **settings):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | (environment or {}), **settings
    )


def succeed(*command, **settings):
    done = run(*command, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def image_sources():
    """The names that the Dockerfile copies from the project."""
    lines = re.findall(r"^COPY (?!--from)(.+)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)
    return [name for line in lines for name in line.split()[:-1]]


def compose(**variables):
    """The compose file as Docker would see it, with its variables filled in."""
    command = need_program("docker-compose"), "-f", DEPLOY / "compose.yaml", "config", "--format", "json"
    return json.loads(succeed(*command, environment=variables))


def pod(workload):
    """The pod of the Deployment or StatefulSet with this name."""
    objects = [each for path in DEPLOY.glob("kubernetes/*.yaml") for each in yaml.safe_load_all(path.read_text())]
    named = (each["spec"] for each in objects if each["metadata"]["name"] == workload)
    return next(spec["template"]["spec"] for spec in named if "template" in spec)
