"""The Dominion campaign. The rulebook lacks its chapters, so it follows the outside reference."""
