"""The file from "Save plot as SVG" has the axes that the screen has, on a server and in an export."""

import re
from xml.etree import ElementTree

import pytest

from tests.browser.exported import export
from tests.browser.reading import eventually, plotted, radio, saved, settle

TICKS = """() => {
  const plot = Bokeh.index.roots.find((view) => view.frame);
  const ticks = (axis, dimension) => plot.views.get_one(axis).tick_coords.major[dimension];
  return [...ticks(plot.model.left[0], 1), ...ticks(plot.model.below[0], 0)];
}"""


def ticks_in(svg):
    texts = [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    return sorted(float(text) for text in texts if text.replace(".", "").isdigit())


@pytest.mark.parametrize("host", ["server", "export"])
def test_the_saved_plot_has_the_ticks_of_the_screen_after_a_click(new_page, request, tmp_path, host):
    if host == "server":
        address = request.getfixturevalue("server").url
    else:
        address = export(tmp_path / "experiment.html", "experiment").as_uri()
    settle(page := new_page(address))
    for choice in "200", "Point", "1000", "Bad":
        radio(page, choice).click()
        settle(page)
        budget = float(page.locator("[data-value=budget]").text_content())
        page.wait_for_function("window.Bokeh?.documents.length")
        eventually(lambda budget=budget: plotted(page, "level", "y") == [pytest.approx(budget, abs=1e-6)])
        svg = saved(page, "Save plot as SVG")
        assert ticks_in(svg) == pytest.approx(sorted(page.evaluate(TICKS)))
        assert not re.search(r" -?\d{6}", " ".join(re.findall(r' d="(.*?)"', svg)))  # renderers overflow
