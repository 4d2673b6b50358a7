import os
import subprocess
import sys

import pytest

from battlelog.app import tokens
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_schemas.errors import BadInput

GRANTS = [ORGANISER, Grant("side", "g1", "Ash"), Grant("side", "g2", "Ash"), Grant("player", "g1", "Ash")]


@pytest.mark.parametrize("revoked", GRANTS)
def test_revoking_ends_every_token_of_one_grant_and_no_other(data, revoked):
    issued = [(grant, tokens.issue(data, grant)) for grant in GRANTS * 2]
    assert tokens.revoke_grant(data, revoked) == 2
    for grant, token in issued:
        assert tokens.grant_for(data, token) == (SPECTATOR if grant == revoked else grant)


@pytest.mark.parametrize("token", [None, "", "0" * 32, "' OR 1=1 --", "\ud800"])
def test_anything_but_a_token_makes_a_spectator(data, token):
    assert tokens.grant_for(data, token) == SPECTATOR
    assert not data.exists()
    tokens.issue(data, ORGANISER)
    assert tokens.grant_for(data, token) == SPECTATOR


def test_a_token_is_not_stored(data):
    token = tokens.issue(data, ORGANISER)
    stored = b"".join(file.read_bytes() for file in data.iterdir())
    assert token.encode() not in stored
    assert bytes.fromhex(token) not in stored


def test_a_damaged_list_of_tokens_is_named(data):
    token = tokens.issue(data, ORGANISER)
    (data / tokens.FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(BadInput, match=r"access\.sqlite"):
        tokens.grant_for(data, token)


def test_a_cached_token_ends_when_another_process_revokes_it(data):
    token, file = tokens.issue(data, ORGANISER), data / tokens.FILE_NAME
    os.utime(file, (1e9, 1e9))
    assert tokens.grant_for(data, token) == tokens.known_grant(data, token) == ORGANISER
    subprocess.run([sys.executable, "-m", "battlelog", "token", "--revoke"], check=True)
    assert (tokens.known_grant(data, token), tokens.grant_for(data, token)) == (None, SPECTATOR)
    os.utime(file, (1e9 + 1, 1e9 + 1))
    assert tokens.grant_for(data, token) == tokens.known_grant(data, token) == SPECTATOR


def test_nothing_is_cached_while_a_write_might_leave_the_files_time_as_it_is(data, monkeypatch):
    token = tokens.issue(data, ORGANISER)
    monkeypatch.setattr(tokens.time, "time", lambda: (data / tokens.FILE_NAME).stat().st_mtime + 2)
    assert (tokens.grant_for(data, token), tokens.known_grant(data, token)) == (ORGANISER, None)
