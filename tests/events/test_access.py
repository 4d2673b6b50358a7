import pytest

from battlelog_events import access
from battlelog_events.access import ORGANISER, SPECTATOR
from battlelog_schemas.errors import BadInput

GRANTS = [ORGANISER, access.side("g1", "Ash"), access.side("g2", "Ash"), access.player("g1", "Ash")]


@pytest.mark.parametrize("revoked", GRANTS)
def test_revoking_ends_every_token_of_one_grant_and_no_other(data, revoked):
    tokens = [(grant, access.issue(data, grant)) for grant in GRANTS * 2]
    assert access.revoke(data, revoked) == 2
    for grant, token in tokens:
        assert access.grant_for(data, token) == (SPECTATOR if grant == revoked else grant)


@pytest.mark.parametrize("token", [None, "", "0" * 32, "' OR 1=1 --", "\ud800"])
def test_anything_but_a_token_makes_a_spectator(data, token):
    assert access.grant_for(data, token) == SPECTATOR
    assert not data.exists()
    access.issue(data, ORGANISER)
    assert access.grant_for(data, token) == SPECTATOR


def test_a_token_is_not_stored(data):
    token = access.issue(data, ORGANISER)
    stored = b"".join(file.read_bytes() for file in data.iterdir())
    assert token.encode() not in stored
    assert bytes.fromhex(token) not in stored


def test_a_damaged_list_of_tokens_is_named(data):
    token = access.issue(data, ORGANISER)
    (data / access.FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(BadInput, match=r"access\.sqlite"):
        access.grant_for(data, token)
