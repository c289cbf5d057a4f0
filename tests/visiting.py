"""A page with no browser: it works a Visit's controls, and keeps what the updates say, as page.js does."""

import json
from functools import partial

from bs4 import BeautifulSoup

from pacbayes import Experiment
from pacbayes.views import VIEWS
from pacbayes.web.templating import compose
from pacbayes.web.visit import Visit

WORKED = ["0.040000", "0.459580", "0.064510", "0.150639"]
POINT = ["0.000000", "1.098612", "0.070901", "0.068446"]


class Screen:
    def __init__(self, query="", views=VIEWS, presets=None, **settings):
        self.visit = Visit(views, Experiment(presets=presets), **settings)
        self.another = partial(Screen, views=views, presets=presets, **settings)
        self.fragments, self.updates = {}, []
        self.visit.open(query)
        self.visit.publisher.subscribers += [self.fragments.update, self.updates.append]
        self.act("hello", "http://teach.example/app")

    def act(self, name, value=""):
        self.visit.act(name, str(value), message_id=name)
        assert self.updates[-1]["answers"] == name
        assert not [alert for alert in self.alerts if "That did not work" in alert]
        return self

    def press(self, words):
        """Click the one button with these words."""
        (button,) = [b for b in self.select("button") if words in (b.get("aria-label"), b.get_text().strip())]
        return self.act(button["name"], button.get("value", ""))

    @property
    def html(self):
        return str(compose(self.fragments))

    @property
    def link(self):
        return self.fragments["link"]

    @property
    def values(self):
        return self.texts("[data-value]")

    @property
    def alerts(self):
        return self.texts("[role=alert]") if 'role="alert"' in self.html else []

    def select(self, selector):
        return BeautifulSoup(self.html, "html.parser").select(selector)

    def texts(self, selector):
        return [" ".join(element.get_text().split()) for element in self.select(selector)]

    def typed(self, name):
        (box,) = self.select(f'[type=text][name="{name}"]')
        return box["value"]

    def data(self, name):
        return json.loads(self.fragments[name])

    def reloaded(self):
        return self.another(self.link)
