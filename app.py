"""The app, for `panel serve app.py`."""

from pathlib import Path

from pacbayes.views.page import serve_page

serve_page(Path(__file__).with_name("presets.yaml"), Path(__file__).with_name("tour.yaml"))
