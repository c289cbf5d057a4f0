"""One set of rooms for all of a server's processes. The parent, which serves no pages, holds it."""

import secrets
import sys
import threading
from collections.abc import Callable
from multiprocessing.managers import BaseManager

from pacbayes.state.rooms import Rooms


class _Relay(BaseManager):
    rooms: Callable[[], Rooms]  # in fact a proxy, which has the same methods


def start_relay() -> Callable[[], Rooms]:
    """Call before the server forks. Each fork then calls the result, which connects it with a secret key."""
    rooms, secret = Rooms(), secrets.token_bytes()
    _Relay.register("rooms", lambda: rooms)
    # Neither leaves a file behind. Linux's abstract socket takes no port either.
    address = f"\0pacbayes-{secrets.token_hex()}" if sys.platform == "linux" else ("127.0.0.1", 0)
    server = _Relay(address, secret).get_server()
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def connect() -> Rooms:
        relay = _Relay(server.address, secret)
        relay.connect()
        return relay.rooms()

    return connect
