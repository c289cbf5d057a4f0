"""An upload, in the messages that the page's script sends (pacbayes/views/data/view.js)."""

from base64 import b64encode

CHUNK = 2**18


async def upload(visitor, name, data, wait=True):
    """Send a file from a visitor at `view=data`, and return the page's fragments once it is certified.

    The upper risk is then the fragment "=upper_risk".
    """
    await visitor.ask("upload", f"{len(data)} {name}")
    for offset in range(0, len(data), CHUNK):
        await visitor.ask("chunk", b64encode(data[offset : offset + CHUNK]).decode())
    return await visitor.settled() if wait else visitor.fragments
