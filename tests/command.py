"""The real command, in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap

COMMAND = [sys.executable, "-m", "gpulife"]
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}


def gpulife(*arguments, status=0, stdin=None, cwd=None, **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=400,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def result(*arguments, **keywords):
    return json.loads(gpulife(*arguments, "--json", **keywords).stdout)


def python(program, *arguments, timeout=100, **environment):
    """What a program prints, in a fresh process. It must succeed."""
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, timeout=timeout
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
