"""The draft of the sixth edition that circulated in January 2012. It is not the published game."""
