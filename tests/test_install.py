"""Installed away from the checkout, without extras, Tirai classifies, scans and serves."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).resolve().parent.parent


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works(source, tmp_path, monkeypatch):
    if source == "wheel":
        uv("build", ROOT, "--out-dir", tmp_path)  # By way of the sdist.
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is no git checkout")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    uv("venv", "--python", sys.executable, "venv")
    uv("pip", "install", "--python", "venv", package)

    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    installed = {path.name for path in packages.iterdir()}
    assert installed.isdisjoint({"torch", "api", "cli", "shared", "training", "worker", "tests"})
    assert len(list(packages.glob("tirai-*.dist-info/licenses/LICENSE*"))) == 2

    def tirai(*arguments):
        return subprocess.run(["venv/bin/tirai", *arguments], capture_output=True, text=True)

    Path("a.csv").write_text("komentar\ndasar goblok lu\nmantap bang videonya\n")
    for command in ("classify", "scan"):
        result = tirai(command, "a.csv", "--output", f"{command}.jsonl")
        assert result.returncode == 0, result.stderr
        lines = Path(f"{command}.jsonl").read_text().splitlines()
        assert [json.loads(line)["flagged"] for line in lines] == [True, False]
    assert "pip install '.[train]'" in tirai("train").stderr

    command = ["venv/bin/tirai", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(word for line in server.stdout for word in line.split() if "token=" in word)
            page = requests.get(link, timeout=30)
            assert (page.status_code, "<html" in page.text) == (200, True)
            url = link.partition("/login")[0] + "/v1/classify"
            answer = requests.post(url, json={"texts": ["dasar goblok lu"]}, timeout=30)
            assert answer.json()["results"][0]["flagged"]
        finally:
            server.terminate()
