"""Reads a gang's page, as a browser saves it, with the reader for the site that it came from."""

import email
import email.policy
import plistlib
import re

from selectolax.lexbor import LexborHTMLParser

from battlelog_events.formats.rosters import gyrinx, munda_manager
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster

_HTML = re.compile(r"<(!doctype html|html|head|body|div|meta)\b", re.IGNORECASE)
_MHTML = re.compile(rb"^Content-Type: multipart/related", re.IGNORECASE | re.MULTILINE)
_MAX_TAGS = 200_000


def is_html(content: str) -> bool:
    return bool(_HTML.search(content[:4000])) and "<roster" not in content[:4000]


def unpacked(data: bytes) -> bytes:
    """The page inside a single-file save, Chrome's `.mhtml` or Safari's `.webarchive`. Else the data."""
    if data.startswith(b"bplist"):
        try:
            return bytes(plistlib.loads(data)["WebMainResource"]["WebResourceData"])
        except (ValueError, LookupError, TypeError) as error:
            raise BadInput("is not a whole web archive. Save the page again.") from error
    if _MHTML.search(data[:4000]):
        parts = email.message_from_bytes(data, policy=email.policy.default).walk()
        pages = (part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html")
        return next((page for page in pages if isinstance(page, bytes)), data)
    return data


def read(content: str) -> Roster:
    if content.count("<") > _MAX_TAGS:
        raise BadInput(f"holds more than the limit of {_MAX_TAGS:,} tags")
    if "</html" in content.lower() or "<html" not in content.lower():
        return _gang(LexborHTMLParser(content))
    raise BadInput("is a web page that stops before its end, so fighters may be missing. Save it again.")


def _gang(page: LexborHTMLParser) -> Roster:
    page.strip_tags(["script", "style", "template", "title", "desc"])
    if roster := munda_manager.read(page) or gyrinx.read(page):
        return roster
    if {"Sv", "Cl", "SR", "LR"} <= {cell.text(strip=True) for cell in page.css("th")}:
        raise BadInput("is a page for the 2026 edition of Necromunda, in a layout that cannot be read")
    raise BadInput(
        "is a web page with no fighter cards from Gyrinx or Munda Manager. Open the gang's own page, "
        'wait until its fighters show, and save it as "Webpage, Complete".'
    )
