"""One stored game: its log, what may be added to it, its creation and its finish."""
