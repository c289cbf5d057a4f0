"""A visitor without a browser: the page's request, then Bokeh's protocol over a real websocket."""

import asyncio
import itertools
import json
import re
import time

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

RIGHT, WRONG, LOST, LEFT_WAITING = "right", "wrong", "lost", "left waiting"
_IDS = itertools.count()


def _map(**entries):
    return {"type": "map", "entries": list(entries.items())}


class Visitor:
    async def join(self, server, query="", greet=True, early_tap=""):
        reply = await AsyncHTTPClient(max_clients=200).fetch(f"{server.url}?{query}", request_timeout=300)
        token = re.search(r'"token":"([^"]+)"', reply.body.decode())[1]
        if early_tap:  # as preview.js answers it, before the websocket is up
            start = time.perf_counter()
            preview = await AsyncHTTPClient().fetch(f"{server.url}/preview?{early_tap}", request_timeout=300)
            self.preview, self.preview_delay = preview.body.decode(), time.perf_counter() - start
        request = HTTPRequest(
            f"ws{server.url.removeprefix('http')}/ws", connect_timeout=300, request_timeout=300
        )
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self._receive()
        self._send("PULL-DOC-REQ", {})
        while "doc" not in (content := await self._receive()):
            pass
        self.root = {"id": content["doc"]["roots"][0]["id"]}
        self._event("document_ready")
        self.fragments = {}
        if greet:  # the baseline has no such message
            await self.ask("hello", server.url)
        if early_tap:
            await self.ask(*early_tap.split("="))
        return self

    def send(self, name, value):
        """Work a control of pacbayes, and return the message's id."""
        message = str(next(_IDS))
        self._event("data_event", model=self.root, data=_map(id=message, name=name, value=str(value)))
        return message

    def data(self, name):
        return json.loads(self.fragments[name])

    async def ask(self, name, value):
        """Work a control of pacbayes. Returns the delay, and all the page's fragments as they then are."""
        start = time.perf_counter()
        message = self.send(name, value)
        async with asyncio.timeout(60):
            while message not in (answers := await self._updates()):
                assert not any(answers), "an answer to another visitor"
        return time.perf_counter() - start, self.fragments

    async def settled(self):
        """The fragments, once the result of any slow work has been pushed."""
        async with asyncio.timeout(120):
            while self.fragments["busy"] == "true":
                await self._updates()
        return self.fragments

    async def _updates(self):
        """Take in one message, and return the ids that it answers."""
        answers = []
        for event in (await self._receive()).get("events", []):
            if event["kind"] == "MessageSent":
                self.fragments.update(dict(event["msg_data"]["values"]["entries"])["data"]["entries"])
                answers.append(self.fragments.pop("answers"))
        return answers

    def leave(self):
        self.socket.close()

    def _event(self, name, /, **values):
        data = {"type": "event", "name": name, "values": _map(**values)}
        self._send(
            "PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}]}
        )

    def _send(self, kind, content):
        for part in {"msgid": str(next(_IDS)), "msgtype": kind}, {}, content:
            self.socket.write_message(json.dumps(part))

    async def _receive(self):
        header, _, content = [json.loads(await self.socket.read_message()) for _ in range(3)]
        for _ in range(2 * header.get("num_buffers", 0)):
            await self.socket.read_message()
        return content


async def room(server, size, **how):
    return await asyncio.gather(*(Visitor().join(server, **how) for _ in range(size)))
