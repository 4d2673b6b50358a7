"""The page that shows which fighter types and skills win."""

from battlelog_dashboard import address
from battlelog_dashboard.figures import kit_page
from battlelog_dashboard.figures.statistics_page import open_page

page = open_page("Which fighters win?")
if address.choose("compare", {"types": "Fighter types", "skills": "Skills"}) == "skills":
    kit_page.show(page, "skill", "skill")
else:
    kit_page.show(page, "type", "fighter type")
