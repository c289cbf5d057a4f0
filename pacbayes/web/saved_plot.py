"""The file that "Save plot as SVG" gives: the page's kl plot, under the page's sentence and warnings."""

import json

from bs4 import BeautifulSoup

from pacbayes.plots.svg import standalone_svg
from pacbayes.web.templating import Fragments, compose


def saved_plot(fragments: Fragments) -> str:
    holder = next(name for name, html in fragments.items() if 'class="sentence' in html)
    (sentence,) = BeautifulSoup(compose(fragments, holder), "html.parser").select(".sentence", limit=1)
    warnings = [small.extract().get_text() for small in sentence.select("small")]
    return standalone_svg(json.loads(fragments["plot:kl"]), sentence.get_text().strip(), warnings)
