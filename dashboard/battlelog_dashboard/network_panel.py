"""Shows the organiser which address the codes carry, and whether a phone has got through to it."""

import streamlit as st

from battlelog.reports.tournament_documents import qr_code
from battlelog_dashboard import roles, ui
from battlelog_dashboard.network import RECENT_MINUTES, Network
from battlelog_dashboard.server_config import server_config
from battlelog_projections.replay.describe import plural

_LOOK_AGAIN_SECONDS = 3


def show() -> None:
    config = server_config()
    if config.shared and config.network:
        _panel(config.network, config.address)


def phones_can_join() -> bool:
    """Whether the server is shared. If it is not, says how to share it."""
    if not server_config().shared:
        st.info(
            "Only this computer can reach battlelog, so there are no codes for phones. To let them in, "
            "stop it with Ctrl-C and start it again with `battlelog serve --share`."
        )
    return server_config().shared


@st.fragment(run_every=_LOOK_AGAIN_SECONDS)
def _panel(network: Network, drawn_with: str) -> None:
    roles.require()
    current = network.current()
    address, devices = network.address(current), network.devices_at(current)
    if address != drawn_with:
        st.rerun()  # So that any codes on the page carry the new address.
    notice = st.empty()  # It holds its place, so that the popover stays open when the warning goes.
    if current.doubtful and not devices:
        notice.warning(
            "Phones are unlikely to reach this address. Join the hall's Wi-Fi or a phone's hotspot."
        )
    seen = f"{plural(devices, 'device')} got through" if devices else "No phone has got through"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(ui.plain(f"Codes carry {address}. {seen} in the last {RECENT_MINUTES} minutes."))
        with st.popover("Test or change", icon=":material/wifi:", type="tertiary"):
            _choose(network)
            st.image(qr_code(address), "Scan this with a phone. It signs nobody in.", width=200)
            st.caption(
                "If nothing opens, check that the phone is on the same Wi-Fi and that this computer's "
                "firewall lets Python in. Some halls keep devices apart: use a phone's hotspot there."
            )


def _choose(network: Network) -> None:
    offered = {each.host: f"{each.host} ({each.name})" for each in network.interfaces()}
    current = network.current().host
    chosen = st.selectbox(
        "Address",
        list(offered),
        list(offered).index(current) if current in offered else 0,
        format_func=offered.__getitem__,
        help="Codes that are already printed keep the address that they were made with.",
    )
    if chosen != current:
        network.chosen = chosen
        st.rerun()
