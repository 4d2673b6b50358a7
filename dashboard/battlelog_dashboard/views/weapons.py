"""The page that shows which weapons win."""

from battlelog_dashboard.figures import kit_page
from battlelog_dashboard.figures.statistics_page import open_page

kit_page.show(open_page("Which weapons win?"), "weapon", "weapon")
