import pytest

from tests.running import sphinx_build


def site(tmp_path, name, text):
    (tmp_path / "conf.py").write_text('extensions = ["myst_parser", "pacbayes.sphinx"]')
    (tmp_path / name).write_text(text)
    return tmp_path


def test_other_builders_get_the_four_values_as_text(tmp_path):
    source = site(tmp_path, "index.rst", "Title\n=====\n\n.. pacbayes::\n   :posterior: point\n")
    assert sphinx_build(source, tmp_path / "out", "text").returncode == 0
    text = (tmp_path / "out/index.txt").read_text(encoding="utf-8")
    assert all(value in text for value in ("0.000000", "1.098612", "0.070901", "0.068446"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("index.rst", "T\n=\n\n.. pacbayes::\n   :n: 7\n", "index.rst:4: n is '7', which is not one of"),
        ("index.rst", "T\n=\n\n.. pacbayes::\n   :size: 7\n", "index.rst:4: 'size' is no option"),
        (
            "index.rst",
            "T\n=\n\n.. pacbayes::\n\n   :n: 200\n",
            "index.rst:4: the directive takes only options",
        ),
        (
            "index.md",
            "# T\n\n```{pacbayes}\n:presets: no.yaml\n```",
            "index.md:3: no.yaml: the file cannot be read",
        ),
        ("index.md", "# T\n\n```{pacbayes}\n:size: 7\n```", "index.md:3: 'size' is no option"),
    ],
)
def test_a_bad_option_fails_the_build_at_its_line(tmp_path, name, text, message):
    result = sphinx_build(site(tmp_path, name, text), tmp_path / "out", "html")
    assert result.returncode != 0
    assert message in result.stderr.replace("ERROR: pacbayes: ", "")
    assert "Traceback" not in result.stderr
