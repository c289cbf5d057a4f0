import itertools
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from pacbayes.export.offline import export
from tests.browser.reading import POINT, PRESETS, WORKED, certified, link, plotted, radio, shows
from tests.running import BIN, ROOT, Server, code_blocks, sphinx_build

IFRAME, SCRIPT = code_blocks("docs/embedding.md", "html")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    export(out := tmp_path_factory.mktemp("export") / "experiment.html")
    return out


def static_site(folder):
    return Server(command=[sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, "{port}"])


def fits(page, index=0):
    frame = page.frame_locator("iframe").nth(index)
    page.locator("iframe").nth(index).scroll_into_view_if_needed()  # a browser draws only what is in sight
    expect(frame.locator("canvas").first).to_be_visible()
    height = frame.locator(".pacbayes").bounding_box()["height"]
    expect(page.locator("iframe").nth(index)).to_have_css("height", f"{-int(-height // 1)}px")
    assert frame.locator("html").evaluate("e => e.scrollHeight <= innerHeight && e.scrollWidth <= innerWidth")
    return frame


def test_every_offline_state_agrees_with_certify(new_page, exported):
    assert exported.stat().st_size <= 1_800_000
    page = new_page(exported.as_uri(), offline=True)
    shows(page, WORKED)
    fields = "posterior", "errors", "n", "delta"
    states = [
        dict(zip(fields, map(str, values), strict=True))
        for values in itertools.product(*(getattr(PRESETS, field) for field in fields))
    ]
    shown = page.evaluate(
        """states => states.map(state => {
            for (const [name, value] of Object.entries(state))
                document.querySelector(`[name=${name}][value="${value}"]`).click();
            return [...document.querySelectorAll("[data-value]")].map(value => value.textContent);
        })""",
        states,
    )
    assert len(shown) == 384
    assert shown == [certified(state) for state in states]
    assert plotted(page, "loss")["x"] == [1]


def test_the_offline_page_reads_and_writes_its_link(new_page, exported):
    page = new_page(
        f"{exported.as_uri()}?posterior=point&errors=0,0.1,0.3&delta=5%25&n=7&theme=dark", offline=True
    )
    shows(page, POINT)
    expect(page.get_by_role("alert")).to_contain_text("The link's n was left out")
    expect(page.locator(".pacbayes")).to_have_attribute("data-theme", "dark")
    radio(page, "Good").click()
    assert link(page) == {
        "posterior": "Good",
        "errors": "Mixed",
        "n": "100",
        "delta": "0.05",
        "theme": "dark",
    }


def test_a_presets_name_stays_text(new_page, edited_presets, tmp_path):
    presets = edited_presets({"Point:": "'</script><b>':", "Good": "$$x$$", "Close:": """'"&amp; ?#':"""})
    export(tmp_path / "out.html", presets)
    with Server("--presets", presets) as server:
        for url in server.url, (tmp_path / "out.html").as_uri():
            page = new_page(url)
            expect(radio(page, "$$x$$")).to_be_checked()
            radio(page, "</script><b>").click()
            shows(page, POINT)
            radio(page, '"&amp; ?#').click()
            expect(page).to_have_url(re.compile("errors=%22"))
            page.reload()
            expect(radio(page, '"&amp; ?#')).to_be_checked()


@pytest.mark.parametrize("width", [600, 375])
def test_two_embeds_fit_follow_the_theme_and_disturb_nothing(new_page, exported, server, width):
    live = IFRAME.replace("experiment.html", server.url)
    (exported.parent / "index.html").write_text(
        f"<!DOCTYPE html><body style='margin:0'>{IFRAME}{live}{SCRIPT}"
    )
    with static_site(exported.parent) as site:
        page = new_page(site.origin, width=width)
        shows(page.frame_locator("iframe").last, POINT)
        assert page.evaluate("scrollY") == 0
        frames, history = [fits(page, 0), fits(page, 1)], page.evaluate("history.length")
        for frame, other_values in zip(frames, (POINT, WORKED), strict=True):
            expect(frame.locator("header")).to_be_hidden()
            radio(frame, "Good").click()
            shows(frame, WORKED)
            shows(frames[frame is frames[0]], other_values)
        assert page.evaluate("history.length") == history
        frames[0].locator(".plot").hover()
        scrolled = page.evaluate("scrollY")
        page.mouse.wheel(0, 100)
        page.wait_for_function(f"scrollY > {scrolled}")
        page.evaluate("document.body.style.color = 'white'")
        for frame in frames:
            expect(frame.locator(".pacbayes")).to_have_attribute("data-theme", "dark")


def test_a_sphinx_site_in_rst_and_myst(new_page, edited_presets, tmp_path):
    edited_presets({"Close:": "Near:"})
    (tmp_path / "conf.py").write_text(
        code_blocks("docs/embedding.md", "python")[0] + "extensions += ['myst_parser']"
    )
    rst = code_blocks("docs/embedding.md", "rst")[0]
    (tmp_path / "index.rst").write_text(f"T\n=\n\n{rst}\n.. toctree::\n\n   deep/page\n")
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/page.md").write_text(
        "# T\n\n```{pacbayes}\n:presets: ../presets.yaml\n:errors: Near\n```"
    )
    built = sphinx_build(tmp_path, tmp_path / "out", "html", "-W")
    assert built.returncode == 0, built.stderr
    for name, click, values in ("index", "100", POINT), ("deep/page", "Mixed", WORKED):
        frame = fits(new_page((tmp_path / f"out/{name}.html").as_uri()))
        expect(radio(frame, click)).not_to_be_checked()
        radio(frame, click).click()
        shows(frame, values)


def test_a_mkdocs_site(new_page, exported, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/experiment.html").write_bytes(exported.read_bytes())
    (tmp_path / "docs/index.md").write_text(f"# T\n\n{IFRAME}\n{SCRIPT}")
    (tmp_path / "mkdocs.yml").write_text(
        "site_name: T\nplugins: []\ntheme: {name: mkdocs, highlightjs: false}"
    )
    subprocess.run([BIN / "mkdocs", "build", "--strict", "--quiet"], cwd=tmp_path, check=True)
    with static_site(tmp_path / "site") as site:
        frame = fits(new_page(site.origin, strict=False))
        shows(frame, POINT)
        radio(frame, "Good").click()
        shows(frame, WORKED)


def test_the_projects_own_docs_build_without_a_warning_and_are_live(new_page, tmp_path):
    built = sphinx_build(ROOT / "docs", tmp_path, "html", "-W")
    assert built.returncode == 0, built.stderr
    assert 'id="pacbayes.certify_ensemble"' in (tmp_path / "api.html").read_text(encoding="utf-8")
    frame = fits(new_page((tmp_path / "index.html").as_uri(), color_scheme="dark"))
    expect(frame.locator(".pacbayes")).to_have_attribute("data-theme", "dark")
    radio(frame, "Point").click()
    shows(frame, POINT)
