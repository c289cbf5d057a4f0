"""A view from outside the package."""

import os
import time
from functools import partial

import param

from pacbayes.web.view import View, action
from pacbayes.web.workers import Workers

WORKERS = Workers()


def square(number):
    if number == 7:
        os._exit(1)
    while number == 9:  # work that never ends
        time.sleep(1)
    return number**2


class Tally(View):
    key, title = "tally", "Tally"

    tally_step = param.Selector(objects=[1, 5], label="Step")
    tally_total = param.Integer(0, bounds=(0, 99), label="Total")
    squared = param.Integer(None, precedence=-1)

    @action
    def count(self, _):
        self.tally_total += self.tally_step

    @action
    def square(self, _):
        self.compute(WORKERS, partial(square, self.tally_total), self.take)

    def take(self, work):
        self.squared = work.result()

    @param.depends("tally_step", "tally_total", "squared")
    def layout(self):
        return {"total": self.tally_total, "squared": self.squared}
