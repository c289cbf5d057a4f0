"""The app, for `panel serve app.py`."""

from pathlib import Path

from pacbayes.hosts.panel.page import serve_page

serve_page(Path(__file__).with_name("presets.yaml"), {"tour": Path(__file__).with_name("tour.yaml")})
