"""The tour in a room: phones follow the projector's slide, and the projector sees their answers.

Both have `room=CODE` in their link. The projector is the page that also has the room's key; see room.js.
"""

import statistics
from collections.abc import Hashable
from functools import lru_cache

import param
from tornado.process import task_id

from pacbayes.formats.numbers import parse_number
from pacbayes.state.room_watcher import WATCHER
from pacbayes.state.rooms import Answer, Rooms, Snapshot, room_code
from pacbayes.views.tour.slides import DIRECTIONS
from pacbayes.views.tour.view import Tour
from pacbayes.web.shell import is_local, qr_image
from pacbayes.web.templating import Rendered
from pacbayes.web.view import Context, action

_PARTS_THAT_SHOW_THE_ANSWER = "words", "kl_plot"


@lru_cache(maxsize=256)
def _rendered(*_: Hashable) -> dict[str, Rendered]:
    """One dictionary for each slide, and one for each answer to it."""
    return {}


class TourWithRoom(Tour):
    personal = *Tour.personal, "room"

    room = param.String("", doc="The code of the room that this page is in.")

    refusal = param.String("", precedence=-1, doc="Why a phone is not in its room.")
    members = param.Integer(0, precedence=-1)
    answers: tuple[Answer, ...] = param.Parameter((), precedence=-1)  # type: ignore[assignment]

    _last_room = ""
    _key = ""  # the projector has one
    _member = ""  # a phone has one, which all its tabs share
    _early_answer: tuple[str, str] | None = None
    _last_heeded: tuple[object, ...] = (None,)  # the number of turns comes first

    # Entering and leaving

    def opened(self) -> None:
        if self.room and not self.step_resume:  # a room alone means the tour
            self.visit.view = self.key
        super().opened()

    def closed(self) -> None:
        super().closed()
        WATCHER.listeners.discard(self._notice_change)

    @action
    def open_room(self, key: str) -> None:
        """The page then loads again with the code in its link, and enters."""
        if task_id() is not None and isinstance(WATCHER.rooms, Rooms):
            raise ValueError(
                "The processes of 'panel serve --num-procs' share no rooms. Use 'pacbayes serve'"
            )
        self.room = room_code(key)

    @action
    def enter_room(self, identity: str) -> None:
        member, _, key = identity[:200].partition(" ")
        if key and room_code(key) == self.room:
            self._key = key
        elif member:
            self._member, self.visit.present = member, False
        else:
            self.refusal = "This browser blocks site data, which the room needs to count your answer once"
            return
        WATCHER.listen(self._notice_change)
        self._keep_in_step()
        if self._member and self._early_answer:
            self.answer(*self._early_answer)

    @action
    def end_room(self, _: str) -> None:
        WATCHER.rooms.end(self.room, self._key)
        self.room = ""

    @param.depends("room", watch=True)
    def _leave_the_last_room(self) -> None:
        """A link that only repeats the code, as after Back, changes nothing."""
        self.room = self.room.lower()
        if self.room != self._last_room:
            self._last_room, self._key, self._member = self.room, "", ""
            self.param.update(role="entering" if self.room else "alone", refusal="", answers=())

    # Keeping in step with the room

    @param.depends("step", "visit.view", watch=True)
    def _keep_in_step(self, may_turn: bool = True) -> None:
        if self._key:
            self._lead(may_turn)
        elif self._member:
            self._follow()

    def _notice_change(self, snapshots: dict[str, Snapshot]) -> None:
        """Runs in the watcher's thread. A phone heeds only its own answer, which another tab may give."""
        turns, members, answers = snapshots.get(self.room, (-1, 0, {}))
        heeded = (turns, answers.get(self._member)) if self._member else (turns, members, answers)
        if heeded != self._last_heeded and self.visit.schedule:
            self._last_heeded = heeded
            self.visit.schedule(self._catch_up)

    def _catch_up(self) -> None:
        with self.visit.batch_updates():
            self._keep_in_step(may_turn=False)  # a turn would open a room whose time is up again

    def _lead(self, may_turn: bool) -> None:
        try:
            if may_turn:  # while the lecturer is in another view, the room stays on its slide
                WATCHER.rooms.show(self.room, self._key, self.step or self.step_resume)
            members, answers = WATCHER.rooms.tally(self.room, self._key)
        except ValueError:
            self.room = ""
            raise
        self.param.update(role="projector", members=members, answers=tuple(answers))
        self._compare_with_the_slide()

    def _follow(self) -> None:
        shown = self.step_guess if self.step_guess in DIRECTIONS else self.mark
        try:
            step, answer = WATCHER.rooms.join(self.room, self._member, self.step, shown)
        except ValueError as error:
            self.param.update(role="entering", refusal=str(error))
            return
        self.param.update(role="phone", refusal="")
        if self.visit.view == self.key:
            self.param.update(
                step=step,
                step_guess=answer if answer in DIRECTIONS else "none",
                step_mark=answer if isinstance(answer, float) else None,
            )

    @action
    def answer(self, text: str, step: str) -> None:
        """The control names its slide, so that a late answer cannot count for the next question."""
        if not self._member:  # given while the connection was lost, and sent again ahead of `enter_room`
            self._early_answer = text, step
        elif self.slide and int(step) == self.step:
            answer = parse_number("The mark", text) if self.slide.marks else text
            if answer not in (self.slide.marks or DIRECTIONS):
                raise ValueError(f"{text[:20]!r} is not an answer to this question")
            WATCHER.rooms.answer(self.room, self._member, self.step, answer)
            self._last_heeded = self._last_heeded[0], answer  # this tab need not be told of it
            self._follow()

    def marks(self) -> tuple[float, ...]:
        if self.role == "projector":
            return tuple(answer for answer in self.answers if isinstance(answer, float))
        return super().marks()

    # The parts

    def shared_parts(self, name: str) -> dict[str, Rendered] | None:
        """Phones that have not been touched since the turn differ only in their answers."""
        is_untouched = not (self.moved or self.visit.refused or self.visit.embed)
        if self.role != "phone" or not self.slide or not is_untouched:
            return None
        if name in _PARTS_THAT_SHOW_THE_ANSWER:
            return _rendered(self.slide, self.step_guess, self.mark)
        return _rendered(self.slide)

    @param.depends("role", "refusal", "step")
    def layout(self) -> Context:
        return {
            "role": self.role,
            "refusal": self.refusal,
            "is_question": self.is_question,
            "home": next(iter(self.visit.views)),
        }

    @param.depends("role", "shortcut_label")
    def shortcut(self) -> Context:
        return super().shortcut() | {"role": self.role}

    @param.depends("step", "members", "answers")
    def tally(self) -> Context:
        return {
            "slide": self.slide,
            "members": self.members,
            "answers": self.answers,
            "median": statistics.median(self.marks()) if self.marks() else None,
        }

    @param.depends("role", "members", "visit.address", "visit.present")
    def invitation(self) -> Context:
        link = f"{self.visit.address}?room={self.room}"
        return {
            "image": qr_image(link) if self.role == "projector" else None,
            "link": link,
            "local": is_local(link),
            "members": self.members,
        }
