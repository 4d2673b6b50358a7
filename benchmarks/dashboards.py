"""Players' phones with My table open: each holds a Streamlit session, and refreshes it as a browser does."""

import time
import uuid
from threading import Event

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

import battlelog
from battlelog_dashboard.server_config import TOKEN_COOKIES
from benchmarks.scribes import Client, Server

# With its websocket, a tab holds four connections.
_OTHER_CONNECTIONS = 3


def player_tokens(server: Server, players: int) -> list[str]:
    """Opens a tournament, and pairs its first round."""
    event = battlelog.new_tournament(uuid.uuid4().hex, data=server.folder)
    names = [f"Player {number}" for number in range(players)]
    for name in names:
        event.register(name)
    event.pair()
    return [event.code(name, "").partition("token=")[2].partition("&")[0] for name in names]


def keep_open(server: Server, token: str, loaded: Event, done: Event) -> None:
    others = [Client(server, token) for _ in range(_OTHER_CONNECTIONS)]
    for other in others:
        other.ask("/api/games")
    address, cookie = f"ws://127.0.0.1:{server.port}/_stcore/stream", f"{TOKEN_COOKIES['player']}={token}"
    with connect(address, additional_headers={"Cookie": cookie}, proxy=None, open_timeout=60) as page:
        drawn = _run(page, ClientState(page_name="my_table"))
        refresh = next((message.auto_rerun for message in drawn if message.HasField("auto_rerun")), None)
        if refresh is None:
            raise SystemExit("My table did not open for a player.")
        script = next(each.navigation.page_script_hash for each in drawn if each.HasField("navigation"))
        again = ClientState(page_script_hash=script, fragment_id=refresh.fragment_id, is_auto_rerun=True)
        loaded.set()
        # Phones are opened at different moments, which the token stands in for.
        due = time.monotonic() + refresh.interval * int(token[:2], 16) / 256
        while not done.wait(max(due - time.monotonic(), 0)):
            _run(page, again)
            due += refresh.interval


def _run(page: ClientConnection, state: ClientState) -> list[ForwardMsg]:
    page.send(BackMsg(rerun_script=state).SerializeToString())
    messages: list[ForwardMsg] = []
    while not messages or not messages[-1].HasField("script_finished"):
        messages.append(ForwardMsg.FromString(page.recv(60, decode=False)))
        if messages[-1].delta.new_element.HasField("exception"):
            raise SystemExit("A player's page failed.")
    return messages
