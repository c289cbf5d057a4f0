"""The open rooms of one server: each one's slide, and the answers of its members. All is kept in memory.

A room's key is a secret that the projector's page makes and keeps. The room's code, which is public, is a
hash of the key. So after a restart that page, and no other, can open the room again under the same code.
"""

import hashlib
import threading
import time
from dataclasses import dataclass, field

MAX_ROOMS = 200
MAX_MEMBERS = 1000
HOURS = 2  # without a turn of the slide, after which a room ends

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # no i, l, o, 0 or 1, which look alike

Answer = str | float  # a direction, or a number
Snapshot = tuple[int, int, dict[str, Answer]]  # the number of turns and of members, and each one's answer


def room_code(key: str) -> str:
    """Short enough to type, so the hash is a slow one: a search for another key with this code takes long."""
    digest = hashlib.pbkdf2_hmac("sha256", key.encode(), b"pacbayes room", 50_000)
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:6])


@dataclass
class _Room:
    key: str
    step: int
    turned_at: float
    turns: int = 0
    members: set[str] = field(default_factory=set)
    questions: dict[int, dict[str, Answer]] = field(default_factory=dict)

    @property
    def is_asking(self) -> bool:
        return self.step % 2 == 1

    @property
    def answers(self) -> dict[str, Answer]:
        """By member, to the question that this slide asks or reveals."""
        return self.questions.setdefault((self.step + 1) // 2, {})


class Rooms:
    """Any thread may call these methods. What they take and return pickles, for hosts/server/relay.py."""

    def __init__(self) -> None:
        self._rooms: dict[str, _Room] = {}
        self._lock = threading.Lock()

    def show(self, code: str, key: str, step: int) -> None:
        """Turn to a slide, and open the room first if need be. A turn to a question asks it afresh."""
        with self._lock:
            if code not in self._rooms:
                if len(self._rooms) >= MAX_ROOMS:
                    raise ValueError(f"This server has its limit of {MAX_ROOMS} rooms. Try again later")
                self._rooms[code] = _Room(key, step, time.time())
            room = self._owned(code, key)
            if step != room.step:
                room.step, room.turned_at = step, time.time()
                room.turns += 1
                if room.is_asking:
                    room.answers.clear()

    def tally(self, code: str, key: str) -> tuple[int, list[Answer]]:
        """The number of members, and their answers."""
        with self._lock:
            room = self._owned(code, key)
            return len(room.members), list(room.answers.values())

    def end(self, code: str, key: str) -> None:
        with self._lock:
            self._owned(code, key)
            del self._rooms[code]

    def join(self, code: str, member: str, step: int, answer: Answer | None) -> tuple[int, Answer | None]:
        """The room's slide, and this member's answer there.

        `step` and `answer` are what the phone shows now. They bring its answer back after a restart, when
        the room is new and has not been turned yet.
        """
        with self._lock:
            room = self._open(code)
            if member not in room.members and len(room.members) >= MAX_MEMBERS:
                raise ValueError(f"This room is full: its limit is {MAX_MEMBERS:,} members")
            room.members.add(member)
            if answer is not None and step == room.step and not room.turns:
                room.answers.setdefault(member, answer)
            return room.step, room.answers.get(member)

    def answer(self, code: str, member: str, step: int, answer: Answer) -> None:
        """An answer counts only while its own slide is open, and replaces the member's earlier one."""
        with self._lock:
            room = self._open(code)
            if room.is_asking and step == room.step and member in room.members:
                room.answers[member] = answer

    def snapshots(self) -> dict[str, Snapshot]:
        """Of each open room, once those whose time is up have ended."""
        with self._lock:
            oldest = time.time() - 3600 * HOURS
            self._rooms = {code: room for code, room in self._rooms.items() if room.turned_at > oldest}
            return {
                code: (room.turns, len(room.members), dict(room.answers))
                for code, room in self._rooms.items()
            }

    def _open(self, code: str) -> _Room:
        if code not in self._rooms:
            raise ValueError("This room has ended")
        return self._rooms[code]

    def _owned(self, code: str, key: str) -> _Room:
        room = self._open(code)
        if key != room.key:
            raise ValueError(f"The room {code} belongs to another page. Open a room from a new tab")
        return room
