"""What the statistics pages share."""
