"""The filters, charts and tables that the statistics pages share."""
