import json
import shutil

import boto3
import pytest
from moto.server import ThreadedMotoServer

from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Disputed, Ruled


def configure_storage(club, **settings):
    club.folder.mkdir(exist_ok=True)
    (club.folder / "storage.toml").write_text(
        "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items())
    )


def test_clubs_merge_and_a_game_held_by_two_counts_once(club, all_tables):
    north = club.another("north").store(2, 3, 4).store(5, events=50)
    south = club.another("south").store(4, 5, 6, 7)
    north.build()
    south.build()
    club.store(0, 1, 2).store(3, events=50)
    configure_storage(club, merge=["../north/segments"])
    shutil.copytree(south.folder / "segments", club.folder / "segments" / "south")
    for full in (False, True):
        assert club.build(full=full).games == 8
        assert club.tables() == all_tables
    assert len(north.segments()) == len(list((club.folder / "segments" / "south").iterdir())) == 2


def test_our_own_game_outranks_a_longer_copy_that_diverges(club):
    north = club.another("north").store(0)
    north.append(club.ids[0], Disputed(2))
    north.append(club.ids[0], Ruled("void", "not our game", "Referee"))
    north.build()
    club.store(0).append(club.ids[0], Disputed(3))
    configure_storage(club, merge=[str(north.folder / "segments")])
    club.build()
    assert club.rows("SELECT void FROM games") == [(False,)]


def test_another_clubs_damaged_segment_is_named_and_left_alone(club):
    north = club.another("north").store(1)
    north.build()
    (segment,) = north.segments()
    segment.write_bytes(b"junk")
    configure_storage(club.store(0), merge=[str(segment.parent)])
    report = club.build()
    assert (report.games, list(report.damaged), north.segments()) == (1, [str(segment)], [segment])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"marge": []}, "unknown field `marge`"),
        ({"merge": ["nowhere"]}, "no folder"),
        ({"warehouse": ""}, "warehouse"),
        ({"segments": "nonsense://x"}, "nonsense://x"),
    ],
)
def test_bad_storage_settings_are_refused(club, settings, said):
    configure_storage(club, **settings)
    with pytest.raises(BadInput, match=said):
        club.build()


@pytest.fixture
def s3(monkeypatch, tmp_path):
    """An S3-compatible server on loopback, with a bucket: its client, and Beam's options for it."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
        client = boto3.client("s3", endpoint_url=endpoint, region_name="us-east-1", **keys)
        client.create_bucket(Bucket="league")
        options = [f"--s3_endpoint_url={endpoint}"]
        yield client, [*options, "--s3_access_key_id=dummy", "--s3_secret_access_key=dummy"]
    finally:
        server.stop()


def test_segments_and_the_warehouse_can_live_on_s3(club, s3):
    client, options = s3
    north = club.another("north").store(0)
    configure_storage(north, segments="s3://league/north", beam_options=options)
    north.build()
    places = {
        "segments": "s3://league/ours",
        "warehouse": "s3://league/tables",
        "merge": ["s3://league/north"],
    }
    configure_storage(club.store(0, events=50), beam_options=options, **places)
    assert club.build().replayed == 1
    plain = club.another("plain").store(0)
    plain.build()
    assert club.tables() == plain.tables()

    keys = [found["Key"] for found in client.list_objects_v2(Bucket="league")["Contents"]]
    assert "tables/manifest.json" in keys
    assert club.segments() == []
    (ours,) = (key for key in keys if key.startswith("ours/"))
    client.put_object(Bucket="league", Key=ours, Body=b"junk")
    report = club.build()
    assert (report.replayed, list(report.damaged)) == (0, [f"s3://league/{ours}"])
    assert club.tables() == plain.tables()
