"""The list of cases. It has its own address, since a sidebar link to the open page does nothing."""

from battlelog_dashboard import case_list

case_list.show()
