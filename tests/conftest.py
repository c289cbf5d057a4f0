import pytest
from click.testing import CliRunner

from pacbayes.cli import main
from tests.running import ROOT, Server


@pytest.fixture
def command():
    return lambda *arguments: CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


@pytest.fixture
def edited_presets(tmp_path):
    """The shipped presets with some text replaced, as a file."""

    def edit(replacements, encoding="utf-8", newline="\n"):
        text = (ROOT / "presets.yaml").read_text(encoding="utf-8")
        for old, new in replacements.items():
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "presets.yaml"
        path.write_text(text, encoding=encoding, errors="replace", newline=newline)
        return path

    return edit


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
    assert "Traceback" not in running.output


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker("browser")
