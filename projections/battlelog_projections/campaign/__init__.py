"""Campaigns: gangs worked out from a campaign's events and its games. It knows no game system."""
