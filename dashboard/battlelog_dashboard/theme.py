"""Streamlit's theme. Charts take the palette from it, so most need name no colour."""

from battlelog.reports.palette import BLUE, PALETTE

STREAMLIT_THEME = {
    "theme.base": "light",
    "theme.primaryColor": BLUE,
    "theme.linkColor": BLUE,
    "theme.backgroundColor": "#FCFBF9",
    "theme.secondaryBackgroundColor": "#F1EEE8",
    "theme.textColor": "#1F2430",
    "theme.borderColor": "#DDD8CE",
    "theme.baseRadius": "0.4rem",
    "theme.headingFontSizes": ["2rem", "1.5rem", "1.2rem", "1.05rem"],
    "theme.paddingTop": "3.5rem",
    "theme.chartCategoricalColors": PALETTE,
}
