"""A verifier written from docs/reference/log-format.md alone: python verify_log.py LOG [RECEIPT]"""

import base64
import hashlib
import json
import sys
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


class Refused(Exception):
    pass


def b32(data):
    return base64.b32encode(data).decode().rstrip("=")


def sha256(data):
    return hashlib.sha256(data).digest()


def consistent_hashes(data):
    """hash(0) to hash(N), and the log's id."""
    *lines, trailer = [
        line.strip() for line in data.removeprefix(b"\xef\xbb\xbf").splitlines() if line.strip()
    ]
    hashes = [bytes(32)]
    for n, line in enumerate(lines, 1):
        body = line[:-75] + b"}"
        hashes.append(sha256(hashes[-1] + body))
        if line[-75:] != f',"hash":"{hashes[n].hex()}"}}'.encode():
            raise Refused(f"bad event {n}")
        if (json.loads(body)["v"], json.loads(body)["seq"]) not in ((1, n), (2, n)):
            raise Refused(f"bad event {n}")
    if trailer != f'{{"count":{len(lines)},"head":"{hashes[-1].hex()}"}}'.encode():
        raise Refused("bad trailer")
    return hashes, json.loads(lines[0])["event"]["id"]


def check_receipt(hashes, log_id, receipt):
    short, _, proof = receipt.partition(".")
    n = int(short.split("-")[0])
    if n >= len(hashes):
        raise Refused("cut short")
    letters = b32(sha256(log_id.encode()))[:4] + b32(hashes[n])[:20]
    letters += b32(sha256(f"{n}-{letters}".encode()))[:4]
    if short != "-".join([str(n)] + [letters[start : start + 4] for start in range(0, 28, 4)]):
        raise Refused("receipt does not match")
    if proof:
        raw = base64.b32decode(proof + "=" * (-len(proof) % 8))
        try:
            Ed25519PublicKey.from_public_bytes(raw[:32]).verify(
                raw[32:], f"battlelog receipt 1\n{short}".encode()
            )
        except InvalidSignature:
            raise Refused("bad signature") from None


def verdict(data, receipt=None):
    try:
        hashes, log_id = consistent_hashes(data)
        if receipt:
            check_receipt(hashes, log_id, receipt)
    except Refused as refusal:
        return str(refusal)
    return "ok"


if __name__ == "__main__":
    answer = verdict(Path(sys.argv[1]).read_bytes(), *sys.argv[2:])
    print(answer)
    sys.exit(answer != "ok")
