"""An embed's options, and what Sphinx and MkDocs make of a bad one."""

import subprocess
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from pacbayes import certify
from pacbayes.hosts.offline.embed import read_embed
from pacbayes.hosts.offline.export import write_site
from pacbayes.maths.certificate import printed
from tests.browser.exported import views_in
from tests.running import BIN, program, sphinx_build
from tests.visiting import POINT, Screen


def embed(**options):
    return read_embed(options, Path)


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({}, "view=experiment"),
        ({"posterior": "point", "delta": "1%"}, "view=experiment&posterior=Point&delta=0.01"),
        ({"step": "9", "theme": "dark"}, "view=tour&theme=dark&step=9"),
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
        ({"step": "99"}, "step"),
        ({"lesson": "iid", "seed": "30"}, "seed cannot be '30'.* 0, 1, 2$"),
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


SPAM = {
    "classifiers": "stump, tree, <b>",
    "errors": "0.21, 0.12, 0.08",
    "posterior": "0.1, 0.2, 0.7",
    "n": "500",
}


@pytest.mark.parametrize("m", [1, 2, 3, 12])
def test_an_authors_numbers_are_selected_among_other_choices(m):
    errors = [(i + 1) / 20 for i in range(m)]
    found = embed(errors=",".join(map(str, errors)), posterior="Uniform", n="77", delta="0.02")
    assert found.values == printed(certify([1 / m] * m, errors, 77, 0.02))
    screen = Screen(presets=found.example.presets)
    assert screen.values == list(found.values.values())
    assert len(screen.select(".controls [checked]")) == 4
    assert all(len(getattr(found.example.presets, name)) > 1 for name in ("errors", "n", "delta"))


def test_the_still_figure_has_the_embeds_own_values_and_plot_and_names_stay_text():
    found = embed(**SPAM, caption="<i>x")
    html = BeautifulSoup(found.captioned(found.html("page.html")), "html.parser")
    certificate = certify([0.1, 0.2, 0.7], [0.21, 0.12, 0.08], 500)
    assert [each.text for each in html.select("[data-value]")] == list(printed(certificate).values())
    assert printed(certificate)["upper_risk"] in html.select_one("svg[data-plot][role=img]")["aria-label"]
    assert "stump, tree, <b>" in html.text
    assert html.figcaption.text == "<i>x"


@pytest.mark.slow
def test_ten_examples_cost_under_a_megabyte_more_than_one(tmp_path):
    embeds = [embed(**SPAM | {"n": str(500 + i)}) for i in range(10)]
    write_site(tmp_path, embeds, print)
    assert [views_in(file) for file in tmp_path.glob("*.html")] == [["experiment"]]
    sizes = [file.stat().st_size for file in tmp_path.glob("pacbayes-example-*")]
    assert len(sizes) == 10
    assert sum(sizes[1:]) + sum(len(each.html("")) for each in embeds[1:]) < 1e6


def site(tmp_path, name, text):
    (tmp_path / "conf.py").write_text('extensions = ["myst_parser", "pacbayes.sphinx"]')
    (tmp_path / name).write_text(text)
    return tmp_path


def test_other_builders_get_the_four_values_as_text(tmp_path):
    page = "Title\n=====\n\n.. pacbayes::\n   :posterior: point\n\n.. pacbayes::\n   :lesson: proof\n"
    assert sphinx_build(site(tmp_path, "index.rst", page), tmp_path / "out", "text").returncode == 0
    text = " ".join((tmp_path / "out/index.txt").read_text(encoding="utf-8").split())
    assert all(part in text for part in (*POINT, "For posterior Point, errors Mixed, n 100", "lesson proof"))


@pytest.mark.slow
def test_a_later_build_adds_a_view_and_keeps_those_of_pages_that_it_did_not_read(edited_presets, tmp_path):
    edited_presets({"[20, 50, 100, 200, 1000, 10000]": "[100]", "[0.1, 0.05, 0.01, 0.001]": "[0.05]"})
    block = ":orphan:\n\n.. pacbayes::\n   :presets: presets.yaml\n"
    for name, text, views in [
        ("index.rst", block, ["experiment"]),
        ("more.rst", block + "   :view: compare\n", ["experiment", "compare"]),
    ]:
        assert sphinx_build(site(tmp_path, name, text), tmp_path / "out", "html").returncode == 0
        assert [views_in(file) for file in tmp_path.glob("out/_static/pacbayes-*")] == [views]


@pytest.mark.slow
def test_a_good_embed_keeps_its_name_and_its_file_beside_a_bad_one(tmp_path):
    page = "T\n=\n\n.. pacbayes::\n   :name: good\n   :class: wide\n\n.. pacbayes::\n   :n: 0\n"
    assert sphinx_build(site(tmp_path, "index.rst", page), tmp_path / "out", "html").returncode != 0
    html = BeautifulSoup((tmp_path / "out/index.html").read_text(encoding="utf-8"), "html.parser")
    assert (tmp_path / "out" / html.select_one("#good.wide iframe")["src"].partition("?")[0]).is_file()


def test_each_bad_option_fails_a_sphinx_build_at_its_line(tmp_path):
    pages = {
        "index.rst": ("T\n=\n\n.. pacbayes::\n   :n: 0\n", "4: n must be a whole number"),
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
    ("options", "message"), [("n: 0", "n must be a whole number"), ("Point", "'Point' is not an option")]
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


FIGURE = "T\n=\n\nSee :numref:`spam`.\n\n"
FIGURE += ".. pacbayes::\n   :name: spam\n   :n: 500\n   :caption: The *spam* data.\n"


def build_figure(tmp_path, builder, more=""):
    site(tmp_path, "index.rst", FIGURE)
    with (tmp_path / "conf.py").open("a") as conf:
        conf.write(f"\nnumfig = True\nproject = copyright = version = 'T'\n{more}")
    built = sphinx_build(tmp_path, tmp_path / "out", builder, "-W", "-d", tmp_path / "doctrees")
    assert built.returncode == 0, built.stderr
    return tmp_path / "out"


def test_an_epub_has_the_numbered_figure_with_its_plot(tmp_path):
    with zipfile.ZipFile(next(build_figure(tmp_path, "epub").glob("*.epub"))) as book:
        html = BeautifulSoup(book.read("index.xhtml"), "html.parser")
        assert b"risk \xe2\x89\xa4" in book.read(html.select_one("figure img")["src"])
    assert html.select_one("a[href$='#spam']").text == "Fig. 1"
    assert html.select_one("figcaption em").text == "spam"


@pytest.mark.parametrize("converter", [False, True])
def test_latex_has_the_plot_if_sphinx_can_convert_it_and_the_values_always(tmp_path, converter):
    more = ""
    if converter:
        program(["rsvg-convert"], "install it with `apt install librsvg2-bin`")
        more = "extensions += ['sphinxcontrib.rsvgconverter']"
    out = build_figure(tmp_path, "latex", more)
    tex = next(out.glob("*.tex")).read_text(encoding="utf-8")
    assert printed(certify([0.8, 0.1, 0.1], [0, 0.1, 0.3], 500))["upper_risk"] in tex
    assert ("kl-plot" in tex) == bool(list(out.glob("kl-plot*.pdf"))) == converter


def test_a_printed_embed_names_no_field():
    found = embed(view="compare")
    assert "_" not in found.html("page.html").replace("_ignore", "").partition("<iframe")[0].replace("gibbs_loss", "").replace("kl_divergence", "").replace("upper_risk", "")


@pytest.mark.parametrize("option", [{"n": "500"}, {"presets": "presets.yaml"}])
def test_a_lesson_refuses(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} has no effect"):
        embed(lesson="temperature", **option)


def test_address(edited_presets, tmp_path):
    edited_presets({"[20, 50, 100, 200, 1000, 10000]": "[100]", "[0.1, 0.05, 0.01, 0.001]": "[0.05]"})
    block = ":orphan:\n\n.. pacbayes::\n   :presets: presets.yaml\n"
    names = []
    for name, text in [("index.rst", block + "   :view: experiment\n"), ("more.rst", block + "   :view: compare\n")]:
        sphinx_build(site(tmp_path, name, text), tmp_path / "out", "html")
        names += tmp_path.glob("out/_static/pacbayes-*")
    assert names[0] != names[1]
