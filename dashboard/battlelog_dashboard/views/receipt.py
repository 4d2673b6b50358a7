"""The page that checks a player's receipt against the stored log. A receipt's QR code opens it."""

import streamlit as st

from battlelog.app.proof import CheckedLog, Proof, check_receipt
from battlelog_dashboard import address, roles, ui
from battlelog_dashboard.server_config import data_folder


def show_verdict(proof: Proof) -> None:
    first = proof.logs[0]
    name = f'"{first.status.label}"' if first.status.label else f"this {first.status.kind}"
    if first.matches:
        verdict = f"Yes: the log of {name} is the one that this receipt was given for."
        st.success(f"**{ui.plain(verdict)}**  \n{ui.plain(first.message)}", icon=":material/verified:")
    else:
        verdict = f"No: the log of {name} is not the one that this receipt was given for."
        st.error(f"**{ui.plain(verdict)}**  \n{ui.plain(first.message)}", icon=":material/gpp_bad:")
    if proof.signed_here:
        st.caption("This computer signed the receipt.")
    else:
        signer = f"Another computer signed it, with key {proof.key}" if proof.key else "It has no signature"
        st.warning(
            f"{signer}. Anyone can make such a receipt for a log of their own, so it proves something "
            "only if the player has had it since the game.",
            icon=":material/warning:",
        )


def show_log(log: CheckedLog, first: CheckedLog) -> None:
    status = log.status
    with st.container(border=True, gap="xsmall"):
        standing = "The log that counts" if status.counted else f"Not counted. {status.reason}"
        st.markdown(f"**{'Matches' if log.matches else 'Does not match'} the receipt.** {ui.plain(standing)}")
        ui.link_to_stored(status.kind, status.id, status.label)
        if status.kind == "game" and log is not first:
            ui.link("compare", "See how they differ", "difference", first=first.status.id, second=status.id)


def check(code: str, about: str | None) -> None:
    proof = check_receipt(data_folder(), code)
    if about and about not in [log.status.id for log in proof.logs]:
        st.warning("This receipt is not for the game that you came from, so it says nothing about that one.")
    show_verdict(proof)
    for log in proof.logs:
        show_log(log, proof.logs[0])
    if not proof.needs_trust:
        return
    counts = next(log.status.counted for log in proof.logs if log.matches)
    effect = "mark the log as vouched for" if counts else "count the copy that it matches"
    if not roles.is_organiser():
        st.caption(f"Show it to the organiser, who can {effect}.")
    elif st.button(f"Trust this receipt, and {effect}", type="primary"):
        check_receipt(data_folder(), code, trusted=True)
        st.rerun()


ui.heading("Check a receipt", "A receipt shows whether a log is still the one that a player left with.")
code = st.query_params.get("code", "").strip()
box = address.bound("code", code)
with st.form("receipt", border=False):
    example = "57-ABCD-EFGH-IJKL-MNOP-QRST-UVWX-YZ23"
    st.text_input("Receipt", max_chars=1000, placeholder=example, key=box["key"])
    st.form_submit_button("Check it", type="primary", on_click=box["on_change"])
if code:
    check(code, st.query_params.get("game"))
else:
    st.caption("Paste or type the code, or point a phone's camera at the receipt's QR code.")
