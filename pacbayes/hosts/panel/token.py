"""The token with which the page opens its websocket. Any script on the page can read it."""

from bokeh.util.token import generate_jwt_token, get_session_id, get_token_payload


def without_credentials(token: str) -> str:
    """The same session's token, without the request's cookies and headers, which Bokeh copies into it.

    `panel serve` makes the token before it runs the app, so the page's template has to replace it.
    """
    payload = get_token_payload(token)
    needed = {name: payload[name] for name in ("arguments", "session_expiry")}
    is_signed = "." in token
    return generate_jwt_token(get_session_id(token), signed=is_signed, extra_payload=needed)
