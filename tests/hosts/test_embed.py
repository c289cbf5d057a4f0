"""An embed's options, and what Sphinx and MkDocs make of a bad one."""

import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from pacbayes.hosts.offline.embed import read_embed, site_pages
from tests.browser.exported import views_in
from tests.running import BIN, sphinx_build
from tests.visiting import POINT


def embed(**options):
    return read_embed(options, Path)


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({}, "view=experiment"),
        ({"posterior": "point", "delta": "1%"}, "view=experiment&posterior=Point&delta=0.01"),
        ({"step": "9", "theme": "dark"}, "view=tour&theme=dark&step=9"),
        ({"view": "Compare", "compare_pinsker": "true"}, "view=compare&compare_question=kl"),
        ({"view": "limits"}, "view=lessons&lesson=confidence"),
        ({"limits_lesson": "iid", "seed": "2"}, "view=lessons&seed=2&lesson=iid"),
    ],
)
def test_options_become_a_link_that_needs_one_view(options, query):
    found = embed(**options)
    assert found.query == query
    assert [f"view={view.key}" for view in found.contents.views] == query.split("&")[:1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"view": "data"}, "'data' needs a server"),
        ({"lessons": "iid"}, "Unknown option 'lessons'.*'lesson'"),
        ({"view": "all"}, "'all' is not a view"),
        ({"lesson": "prof"}, "lesson is 'prof', but must be one of proof"),
        ({"step": "99"}, "step is '99', which is not one of 1, 2"),
        ({"lesson": "iid", "seed": "30"}, "seed is '30', which is not one of 0, 1, 2$"),
        ({"lesson": "iid", "lesson_m": "3"}, "lesson_m cannot be set"),
        ({"view": "train", "n": "200"}, "n cannot be set in train.*train_n"),
        ({"view": "compare", "lesson": "iid"}, "an option belongs to lessons"),
        (
            {"view": "compare", "compare_target": "0.3"},
            "compare_target cannot be set in compare without a server",
        ),
    ],
)
def test_an_option_that_the_file_cannot_show_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        embed(**options)


def test_a_site_has_one_file_with_just_the_views_that_it_uses():
    (contents,) = site_pages([embed(step="3"), embed(lesson="iid"), embed(step="5")])
    assert [view.key for view in contents.views] == ["lessons", "tour"]


def site(tmp_path, name, text):
    (tmp_path / "conf.py").write_text('extensions = ["myst_parser", "pacbayes.sphinx"]')
    (tmp_path / name).write_text(text)
    return tmp_path


def test_other_builders_get_the_four_values_as_text(tmp_path):
    page = "Title\n=====\n\n.. pacbayes::\n   :posterior: point\n\n.. pacbayes::\n   :lesson: proof\n"
    assert sphinx_build(site(tmp_path, "index.rst", page), tmp_path / "out", "text").returncode == 0
    text = " ".join((tmp_path / "out/index.txt").read_text(encoding="utf-8").split())
    assert all(part in text for part in (*POINT, "For posterior Point, errors Mixed, n 100", "lesson proof"))


def test_a_later_build_adds_a_view_and_keeps_those_of_pages_that_it_did_not_read(edited_presets, tmp_path):
    edited_presets({"[20, 50, 100, 200, 1000, 10000]": "[100]", "[0.1, 0.05, 0.01, 0.001]": "[0.05]"})
    block = ":orphan:\n\n.. pacbayes::\n   :presets: presets.yaml\n"
    for name, text, views in [
        ("index.rst", block, ["experiment"]),
        ("more.rst", block + "   :view: compare\n", ["experiment", "compare"]),
    ]:
        assert sphinx_build(site(tmp_path, name, text), tmp_path / "out", "html").returncode == 0
        assert [views_in(file) for file in tmp_path.glob("out/_static/pacbayes-*")] == [views]


def test_a_good_embed_keeps_its_name_and_its_file_beside_a_bad_one(tmp_path):
    page = "T\n=\n\n.. pacbayes::\n   :name: good\n   :class: wide\n\n.. pacbayes::\n   :n: 7\n"
    assert sphinx_build(site(tmp_path, "index.rst", page), tmp_path / "out", "html").returncode != 0
    html = BeautifulSoup((tmp_path / "out/index.html").read_text(encoding="utf-8"), "html.parser")
    assert (tmp_path / "out" / html.select_one("#good.wide iframe")["src"].partition("?")[0]).is_file()


def test_each_bad_option_fails_a_sphinx_build_at_its_line(tmp_path):
    pages = {
        "index.rst": ("T\n=\n\n.. pacbayes::\n   :n: 7\n", "4: n is '7', which is not one of"),
        "a.rst": ("T\n=\n\n.. pacbayes::\n   :size: 7\n", "4: Unknown option 'size'"),
        "b.rst": ("T\n=\n\n.. pacbayes::\n\n   :n: 200\n", "4: the directive takes only options"),
        "c.md": ("# T\n\n```{pacbayes}\n:presets: no.yaml\n```", "3: no.yaml: the file cannot be read"),
        "d.md": ("# T\n\n```{pacbayes}\n:size: 7\n```", "3: Unknown option 'size'"),
    }
    for name, (text, _) in pages.items():
        site(tmp_path, name, text)
    for _ in range(2):
        result = sphinx_build(tmp_path, tmp_path / "out", "html")
        assert result.returncode != 0
        assert "Traceback" not in result.stderr
        for name, (_, message) in pages.items():
            assert f"{name}:{message}" in result.stderr.replace("ERROR: pacbayes: ", "")


@pytest.mark.parametrize(
    ("options", "message"), [("n: 7", "n is '7', which is not one of"), ("Point", "'Point' is not an option")]
)
def test_a_bad_option_fails_a_mkdocs_build_at_its_line(tmp_path, options, message):
    (tmp_path / "mkdocs.yml").write_text("site_name: T\nplugins: [pacbayes]")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text(
        f"---\ntitle: T\n---\n\n# T\n\n```pacbayes\n{options}\n```\n\nEnd\n"
    )
    result = subprocess.run(
        [BIN / "mkdocs", "build"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert result.returncode != 0
    assert f"index.md:7: pacbayes: {message}" in result.stderr
    assert "Traceback" not in result.stderr
