"""The app with one more view, for `panel serve`."""

from pacbayes.hosts.panel.page import serve_page
from pacbayes.views import VIEWS
from tests.web.tally.view import Tally

if __name__.startswith("bokeh"):
    serve_page(views=(*VIEWS, Tally))
