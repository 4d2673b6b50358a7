import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from battlelog_events.integrity import receipts
from battlelog_schemas.errors import BadInput, StorageError


def log(count, game=b"g1"):
    return [b'{"event":{"id":"%s"}}' % game] + [b'{"seq":%d}' % seq for seq in range(2, count + 1)]


@pytest.fixture
def receipt(data):
    data.mkdir(parents=True, exist_ok=True)
    (data / receipts.KEY_FILE).write_text(bytes(range(32)).hex())
    return receipts.issue(data, log(5))


def test_a_receipt_covers_the_log_so_far_and_says_what_came_later(receipt):
    assert receipts.check(log(5), receipt.code).key is None
    later = receipts.check(log(8), receipt.signed)
    assert (later.matches, later.events, later.key) == (True, 5, receipt.key)
    assert "3 added since" in later.message


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        (log(4), "cut short"),
        ([], "cut short"),
        ([*log(4), b'{"seq":5,"x":1}', b"{}"], "rewritten"),
        (log(5, b"g2"), "another game"),
    ],
)
def test_a_log_that_differs_is_caught_with_its_cause(receipt, found, cause):
    check = receipts.check(found, receipt.code)
    assert not check.matches
    assert cause in check.message


def test_a_code_can_be_typed_carelessly(receipt):
    count, letters = receipt.code.split("-", 1)
    for typed in (
        f" {receipt.signed.lower()}\n",
        receipt.code.replace("-", " "),
        receipt.code.replace("-", "–"),
        f"{count}-{letters.replace('-', '').replace('O', '0').replace('I', '1').replace('B', '8')}",
    ):
        assert receipts.check(log(5), typed).matches


def test_no_mistyped_character_accuses_anyone_or_passes(receipt):
    for index, character in enumerate(receipt.signed):
        for slip in ("7" if character != "7" else "6", ""):
            if slip or character != "-":
                with pytest.raises(BadInput):
                    receipts.check(log(5), receipt.signed[:index] + slip + receipt.signed[index + 1 :])


def test_the_spare_bits_of_the_last_character_are_checked_too(receipt):
    for typo in sorted(set("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") - {receipt.signed[-1]}):
        with pytest.raises(BadInput, match="mistyped"):
            receipts.check(log(5), receipt.signed[:-1] + typo)


def test_a_signature_cannot_be_moved_to_another_code(data, receipt):
    proof = receipt.signed.partition(".")[2]
    with pytest.raises(BadInput, match="signature"):
        receipts.check(log(6), f"{receipts.issue(data, log(6)).code}.{proof}")


def test_a_folder_has_one_private_key(data, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        keys = set(pool.map(lambda _: receipts.issue(data, log(2)).key, range(4)))
    assert keys == {receipts.own_fingerprint(data)} != {receipts.issue(tmp_path / "other", log(2)).key}
    assert os.name == "nt" or (data / receipts.KEY_FILE).stat().st_mode & 0o077 == 0


def test_a_damaged_key_is_reported_and_left_alone(data, receipt):
    (data / receipts.KEY_FILE).write_text("oops")
    with pytest.raises(BadInput, match="damaged"):
        receipts.issue(data, log(2))
    assert (data / receipts.KEY_FILE).read_text() == "oops"


def test_a_key_that_cannot_be_read_is_a_storage_error(tmp_path):
    (tmp_path / receipts.KEY_FILE).mkdir()
    with pytest.raises(StorageError, match="signing key cannot be used"):
        receipts.issue(tmp_path, log(2))
