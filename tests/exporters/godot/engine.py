"""Running scripts in a project, in Godot 3 or Godot 4."""

import contextlib
import io
import json
import os
import queue
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import zipfile
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.exporters.engines import NODE_MODULES, EngineFailed, program, require, run

HARNESS = Path(__file__).parent / "harness"
_TEMPLATE = NODE_MODULES / ".godot4"
_TIMEOUT_S = 240
_BROWSER_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_GODOT3_WORDS = {
    r"(?m)^.*# Godot 4\n": "",
    r"# Godot 3: ": "",
    r"\binstantiate\b": "instance",
    r"\b(Sprite|AnimatedSprite)2D\b": r"\1",
    r"\bMarker2D\b": "Position2D",
    r"\bCharacterBody2D\b": "KinematicBody2D",
    r"\.connect\((\"\w+\"), (\w+)\)": r'.connect(\1, self, "\2")',
    r"await get_tree\(\)\.process_frame": 'yield(get_tree(), "idle_frame")',
    r"await get_tree\(\)\.physics_frame": 'yield(get_tree(), "physics_frame")',
    r"(?m)await (.*)$": r'yield(\1, "completed")',
    r"\bcallback_mode_process\b": "playback_process_mode",
    r"\bJSON\.stringify\b": "to_json",
    r"\bsprite_frames\b": "frames",
}


def dialect(version, script):
    """Returns a test's GDScript for that version. `# Godot 4` and `# Godot 3: ` mark lines for just one."""
    for pattern, replacement in _GODOT3_WORDS.items() if version == 3 else ():
        script = re.sub(pattern, replacement, script)
    return script


def new_project(version, folder):
    """Makes the folder a project. Skips the test if the engine is missing."""
    program("godot3-server" if version == 3 else "chromium")
    require(version == 3 or (_TEMPLATE / "index.wasm").is_file(), "Godot 4")
    folder.mkdir(parents=True, exist_ok=True)
    settings = f'config_version={version + 1}\n[application]\nrun/main_scene="res://main.tscn"\n'
    (folder / "project.godot").write_text(settings)


def run_scripts(version, folder, *names):
    """Runs these scripts of `harness/` in turn, and returns their notes. Each frame is a tick of 1/60 s."""
    for name in ("main", "scenario", *names):
        script = (
            (HARNESS / f"{name}.gd").read_text(encoding="utf-8").replace('["SCRIPTS"]', json.dumps(names))
        )
        (folder / f"{name}.gd").write_text(dialect(version, script), encoding="utf-8")
    key = 1 if version == 3 else '"1"'
    (folder / "main.tscn").write_text(
        f'[gd_scene format={version - 1}]\n[ext_resource type="Script" path="res://main.gd" id={key}]\n'
        f'[node name="Main" type="Node2D"]\nscript = ExtResource({key})\n'
    )
    if version == 3:
        output = run(folder, "godot3-server", "--path", ".", "--fixed-fps", "60")
    else:
        output = _in_browser(folder)
    errors = [line for line in output.splitlines() if "ERROR" in line and "locale" not in line.lower()]
    if errors or "DONE" not in output:
        raise EngineFailed("\n".join(line[:300] for line in output.splitlines() if line[:5] != "NOTE "))
    notes = defaultdict(list)
    for line in output.split("\n"):
        if line.startswith("NOTE "):
            key, value = json.loads(line[5:], strict=False)
            notes[key].append(value)
    return {**notes, "printed": [line for line in output.splitlines() if not line.startswith("NOTE ")]}


def _packed(folder):
    shutil.copy(HARNESS / "images.gd", folder)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(".godot/global_script_class_cache.cfg", "list=[]\n")
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder))
    return data.getvalue()


def _in_browser(folder):
    posted = queue.Queue()
    files = {
        "/": ("text/html", (HARNESS / "page.html").read_bytes()),
        "/index.js": ("text/javascript", (_TEMPLATE / "index.js").read_bytes()),
        "/index.wasm": ("application/wasm", (_TEMPLATE / "index.wasm").read_bytes()),
        "/game.zip": ("application/zip", _packed(folder)),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            kind, data = files.get(self.path, ("text/javascript", b""))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(data)

        def do_POST(self):
            posted.put(self.rfile.read(int(self.headers["Content-Length"])).decode())

        def log_message(self, *_):
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
    ):
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        browser = subprocess.Popen(
            [
                "chromium",
                *_BROWSER_FLAGS,
                f"--user-data-dir={home}",
                f"http://127.0.0.1:{server.server_port}/",
            ],
            env={**os.environ, "HOME": home, "TMPDIR": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            return posted.get(timeout=_TIMEOUT_S)
        except queue.Empty:
            raise EngineFailed(f"Godot 4 did not finish in {_TIMEOUT_S} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()
            server.shutdown()
