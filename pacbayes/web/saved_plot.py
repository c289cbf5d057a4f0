"""The file that "Save plot as SVG" gives: the page's kl plot, under the page's sentence and warnings."""

import json

from markupsafe import Markup

from pacbayes.plots.svg import standalone_svg
from pacbayes.web.templating import Fragments, compose


def saved_plot(fragments: Fragments) -> str:
    sentence, *warnings = map(Markup.striptags, compose(fragments, "sentence").split("<small>"))
    return standalone_svg(json.loads(fragments["plot:kl"]), sentence, warnings)
