"""Tells this process's visitors what has changed in the rooms, which another process may hold."""

import logging
import threading
import time
from collections.abc import Callable

from pacbayes.state.rooms import Rooms, Snapshot

_INTERVAL = 0.1  # seconds. All the answers of one interval reach the projector as one update.

Listener = Callable[[dict[str, Snapshot]], None]


class RoomWatcher:
    def __init__(self) -> None:
        self.rooms = Rooms()  # a server with several processes puts its relay here
        self.listeners: set[Listener] = set()
        self._started = threading.Lock()

    def listen(self, listener: Listener) -> None:
        """Call `listener` at each interval, from another thread. A server with no room has no such thread."""
        self.listeners.add(listener)
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while True:
            time.sleep(_INTERVAL)
            snapshots = self.rooms.snapshots()
            for listener in self.listeners.copy():
                try:
                    listener(snapshots)
                except Exception:  # one visitor's failure must not stop every room
                    logging.getLogger("pacbayes").exception("A visitor could not be told of its room")


WATCHER = RoomWatcher()
