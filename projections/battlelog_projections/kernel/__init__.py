"""What every game system shares: the table that rules are played on, and the drivers of that table."""
