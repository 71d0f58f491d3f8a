"""Every command, option, route and setting is on its page, and the pages' links hold."""

import re
from pathlib import Path

import pytest

from tirai.settings import Settings
from tirai_api.app import create_app
from tirai_cli.main import COMMANDS, load

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def words_of(name, command):
    """The command's name and long options, and those of its subcommands."""
    yield name
    for parameter in command.params:
        yield from (o for o in parameter.opts + parameter.secondary_opts if o.startswith("--"))
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from words_of(f"{name} {subname}", subcommand)


@pytest.mark.parametrize("name", COMMANDS)
def test_commands_and_their_options(name):
    section = re.search(rf"^## `tirai {name}`.*?(?=^## |\Z)", page("cli.md"), re.M | re.S)
    assert section, f"docs/cli.md has no section for `tirai {name}`"
    real = set(words_of(f"tirai {name}", load(name)))
    assert {word for word in real if not re.search(rf"{word}(?![\w-])", section[0])} == set()
    assert set(re.findall(r"`(--[\w-]+)", section[0])) - real == set()


def test_settings():
    documented = re.findall(r"^\| `(TIRAI_\w+)`", page("settings.md"), re.M)
    assert set(documented) == {f"TIRAI_{name.upper()}" for name in Settings.model_fields}


def test_routes():
    """The dashboard's own pages are left out: people reach them by links."""
    app = create_app(Settings())
    text = re.sub(r"\{\w+\}", "{}", page("api.md") + page("perspective.md"))
    routes = [
        (method, re.sub(r"<[^>]+>", "{}", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not rule.endpoint.endswith("static")
        and not app.view_functions[rule.endpoint].__module__.startswith("tirai_api.dashboard")
    ]
    assert ("POST", "/v1/classify") in routes
    missing = [
        f"{method} {path}"
        for method, path in routes
        if not re.search(rf"{method}\b.*[ `]{re.escape(path)}(?![\w/:{{])", text)
    ]
    assert missing == []


def test_links_lead_to_files():
    broken = [
        f"{path.name}: {target}"
        for path in PAGES
        for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", path.read_text(encoding="utf-8"))
        if not (path.parent / target).exists()
    ]
    assert broken == []


def test_every_page_is_linked_from_another():
    links = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    unlinked = [p.name for p in ROOT.glob("docs/*.md") if not re.search(rf"[(/]{p.name}", links)]
    assert unlinked == []
