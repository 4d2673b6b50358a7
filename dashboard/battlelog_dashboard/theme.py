"""Colours. Charts take the palette from the theme, so most need name none."""

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, VERMILION, YELLOW, GREY = "#56B4E9", "#D55E00", "#F0E442", "#6B7280"
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW, GREY]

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
