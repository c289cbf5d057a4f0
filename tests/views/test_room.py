"""A projector and phones with no browser. tests/browser/test_room.py has them with real ones."""

import time
from urllib.parse import parse_qsl

import pytest

from pacbayes.state import rooms
from pacbayes.state.room_watcher import WATCHER
from tests.visiting import POINT, WORKED, Screen

KEY = "the-projectors-key"
CODE = rooms.room_code(KEY)


@pytest.fixture(autouse=True)
def no_rooms_and_no_thread(monkeypatch):
    monkeypatch.setattr(WATCHER, "rooms", rooms.Rooms())
    monkeypatch.setattr(WATCHER, "listeners", set())
    monkeypatch.setattr(WATCHER, "listen", WATCHER.listeners.add)


def tick():
    """One interval of the watcher's thread."""
    for listener in WATCHER.listeners.copy():
        listener(WATCHER.rooms.snapshots())


def page(query):
    return Screen(query, schedule=lambda function: function())


def projector(step, key=KEY):
    link = page(f"present=1&view=tour&step={step}").act("open_room", key).link
    return page(link).act("enter_room", f"lecturer {key}")


def phone(member, query=f"room={CODE}"):
    return page(query).act("enter_room", f"{member} {member}-key")


def turn(screen, by=1):
    screen.act("turn", by)
    tick()


def answered(screen):
    tick()
    return int(*screen.texts("[data-answered]"))


def tally(screen):
    tick()
    return {each["data-tally"]: int(each.text) for each in screen.select("[data-tally]")}


def verdict(screen):
    return screen.texts(".guess strong")[0]


def test_the_projector_counts_and_then_tallies_and_each_phone_learns_whether_it_was_right():
    front, right, wrong, silent = projector(1), phone("a"), phone("b"), phone("c")
    assert front.select("[data-room-link]")[0]["data-room-link"] == f"http://teach.example/app?room={CODE}"
    right.press("↑ Rise").press("↓ Fall")
    wrong.press("= Stay the same")
    assert (answered(front), tally(front)) == (2, {})
    turn(front)
    assert tally(front) == {"rise": 0, "fall": 1, "stay": 1}
    assert front.texts(".tally .true") == ["↓ Fall ✓ 1"]
    assert [*map(verdict, (right, wrong, silent))] == ["Right.", "Not this time.", "You gave no answer."]
    assert right.values == WORKED
    assert right.act("posterior", "Point").values == POINT
    turn(front)
    turn(front)
    assert right.values == WORKED


def test_what_the_projector_is_sent_before_the_reveal_does_not_depend_on_the_answers():
    def sent(answer):
        WATCHER.rooms = rooms.Rooms()
        front = projector(11)
        phone("a").act("answer.11", answer)
        assert answered(front) == 1
        return dict(front.fragments)

    assert sent("0.05") == sent("0.25")


@pytest.mark.parametrize("step", [1, 7, 11, 19])
def test_a_phone_is_sent_nothing_that_gives_the_answer_away(step):
    projector(step)
    student = phone("a", f"room={CODE}&step={step + 1}&present=1")
    reveal = Screen(f"step={step + 1}")
    student.act("turn", 1).act("step", step + 1).act("guess", "fall").act(
        "open", f"room={CODE}&step={step + 1}"
    )
    sent = str(student.updates)
    assert "plot:kl" not in sent
    assert reveal.texts(".watched [data-value]")[0] not in sent
    assert reveal.texts(".words h2 + p")[0][:30] not in sent
    assert student.select(f'[name="answer.{step}"]')
    assert not student.select("[name=posterior], [name=turn], .qr")


def test_the_projectors_link_gives_no_power():
    front = projector(1)
    assert KEY not in str(front.updates)
    copy = phone("a", front.link).act("turn", 1).act("end_room")
    assert "belongs to another page" in copy.alerts[0]
    assert not copy.select("[data-answered]")
    tick()
    assert dict(parse_qsl(front.link))["step"] == dict(parse_qsl(phone("b").link))["step"] == "1"


def test_a_browser_counts_once_through_reloads_and_tabs_and_a_reload_of_the_projector_keeps_the_answers():
    front, first = projector(1), phone("a").press("↑ Rise")
    assert phone("a").texts("[aria-pressed=true]") == ["↑ Rise"]
    phone("a", first.link).press("↓ Fall")
    front = page(front.link).act("enter_room", f"lecturer {KEY}")
    turn(front)
    assert tally(front) == {"rise": 0, "fall": 1, "stay": 0}
    assert verdict(first) == "Right."


def test_going_back_asks_afresh_and_a_late_answer_does_not_count():
    front, student = projector(1), phone("a").press("↑ Rise")
    front.act("turn", 1)
    student.press("↓ Fall")  # the phone has not yet heard of the reveal
    assert tally(front) == {"rise": 1, "fall": 0, "stay": 0}
    assert verdict(student) == "Not this time."
    turn(front, -1)
    assert (answered(front), student.select("[aria-pressed=true]")) == (0, [])
    assert (
        answered(front)
        == 0
        == len(phone("b", f"room={CODE}&step=1&step_guess=rise").select("[aria-pressed=true]"))
    )
    turn(front, 2)
    student.act("answer.1", "fall")
    assert answered(front) == 0


def test_an_answer_that_is_sent_again_after_a_lost_connection_counts():
    front = projector(1)
    page(f"room={CODE}&step=1").act("answer.1", "fall").act("enter_room", "a a-key")
    assert answered(front) == 1


def test_a_student_and_the_lecturer_can_each_leave_and_come_back():
    front, student = projector(1), phone("a").press("↓ Fall")
    student.press("Leave the room").act("posterior", "Point")
    front.act("view", "compare")
    assert answered(front.press("Back to the room")) == 1
    turn(front)
    assert (student.visit.view, phone("a", student.link).visit.view) == ("experiment", "experiment")
    assert student.values[1] == POINT[1]
    assert verdict(student.act("view", "tour")) == "Right."


def test_the_marks_are_dots_with_their_median_on_the_projector_and_each_phone_has_its_own():
    front = projector(11)
    students = [phone(mark).act("answer.11", mark) for mark in ("0.07", "0.2", "0.20", "0.02", "0.12")]
    assert "not an answer" in students[0].act("answer.11", "0.9").alerts[0]
    turn(front)
    data = front.data("plot:kl")["data"]
    assert sorted(data["guesses"]["x"]) == [0.02, 0.07, 0.12, 0.2, 0.2]
    assert len(set(zip(*data["guesses"].values(), strict=True))) == 5
    assert data["truth"]["x"] == [0.12]
    assert front.texts(".tally .row") == ["Room's median 12%", "Outcome 6.845%"]
    assert students[1].data("plot:kl")["data"]["guesses"]["x"] == [0.2]
    assert [verdict(each) for each in students[:4]] == ["About right.", "Too high.", "Too high.", "Too low."]


def test_after_a_restart_the_room_and_its_answers_come_back_whoever_returns_first():
    front, early, late = projector(11), phone("a").act("answer.11", "0.1"), phone("b").act("answer.11", "0.2")
    WATCHER.rooms = rooms.Rooms()
    WATCHER.listeners.clear()
    early = phone("a", early.link)
    assert "has ended" in early.alerts[0]
    front = page(front.link).act("enter_room", f"lecturer {KEY}")
    phone("b", late.link)
    tick()
    assert (answered(front), early.alerts, early.texts(".risk-axis b")) == (2, [], ["10%"])


def test_two_rooms_never_mix():
    one, two = projector(1), projector(3, "another-key")
    phone("a").press("↓ Fall")
    other = phone("a", f"room={rooms.room_code('another-key').upper()}")
    assert (answered(one), answered(two)) == (1, 0)
    turn(one)
    assert other.select('[name="answer.3"]')


@pytest.mark.parametrize("how", ["button", "time"])
def test_a_room_that_ends_leaves_nothing_and_its_address_offers_the_tour(how, monkeypatch):
    front, student = projector(1), phone("a").press("↓ Fall")
    tick()
    if how == "button":
        front.press("End the room")
    else:
        later = time.time() + 2 * 3600
        monkeypatch.setattr(time, "time", lambda: later)
    tick()
    assert WATCHER.rooms.snapshots() == {}
    assert front.texts("#ask-room") == ["Ask the room"]
    assert "has ended" in student.alerts[0]
    assert phone("b").press("Take the tour on your own").texts(".words h2") == ["The setting"]


def test_a_page_that_has_closed_is_forgotten():
    projector(1).visit.close()
    assert not WATCHER.listeners


def test_past_the_limits_a_room_and_a_member_are_refused(monkeypatch):
    monkeypatch.setattr(rooms, "MAX_ROOMS", 1)
    monkeypatch.setattr(rooms, "MAX_MEMBERS", 1)
    projector(1)
    refused = projector(1, "another-key")
    assert refused.alerts == ["This server has its limit of 1 rooms. Try again later."]
    assert not refused.select("[data-room-link]")
    assert [phone(member).alerts for member in "aba"] == [
        [],
        ["This room is full: its limit is 1 members."],
        [],
    ]


def test_a_burst_of_answers_is_one_small_update_to_the_projector_and_none_to_other_phones():
    front, students = projector(1), [phone(str(number)) for number in range(5)]
    tick()
    front.updates.clear()
    students[0].updates.clear()
    for student in students[1:]:
        student.press("↓ Fall")
    assert answered(front) == 4
    assert ([set(update) for update in front.updates], students[0].updates) == ([{"tally", "answers"}], [])


def test_only_a_served_page_that_presents_offers_a_room():
    assert page("present=1&view=tour").select("#ask-room")
    assert not page("view=tour").select("#ask-room")
    assert not Screen("present=1&view=tour", offline=True).select("#ask-room")


def test_a_student_who_is_still_at_the_controls_at_the_turn_gets_the_question():
    front, dragging, typing = projector(2), phone("a"), phone("b").act("delta", "oops")
    turn(front)
    dragging.act("entry.errors.0", "40%").press("↑ Rise")
    assert (answered(front), typing.alerts) == (1, [])


def test_a_projector_cannot_take_its_key_to_another_code():
    front = projector(1).act("room", "abcdef").act("turn", 1)
    assert list(WATCHER.rooms.snapshots()) == [CODE]
    assert not front.select("[data-tally]")


def test_what_one_phone_does_with_its_controls_shows_on_no_other():
    front, one, two = projector(1), phone("a"), phone("b")
    turn(front)
    one.act("posterior", "Point").act("delta", "oops")
    two.act("n", 200).act("n", 100)
    assert two.html == phone("c").html
    assert (two.values, two.alerts) == (WORKED, [])


def test_a_browsers_tabs_show_the_same_answer_and_the_reveal_names_it():
    front, one, two = projector(1), phone("a"), phone("a")
    tick()
    one.press("↓ Fall")
    two.press("= Stay the same")
    tick()
    assert one.texts("[aria-pressed=true]") == ["= Stay the same"]
    turn(front)
    assert "Not this time. You said: = Stay the same." in one.texts(".guess")[0]


def test_after_a_restart_a_tab_with_no_answer_does_not_erase_another_tabs():
    front, blank, link = projector(1), phone("a").link, phone("a").press("↓ Fall").link
    WATCHER.rooms = rooms.Rooms()
    WATCHER.listeners.clear()
    front = page(front.link).act("enter_room", f"lecturer {KEY}")
    phone("a", blank)
    phone("a", link)
    assert answered(front) == 1
