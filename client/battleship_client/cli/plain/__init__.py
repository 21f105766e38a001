"""The line-by-line mode, which suits pipes and screen readers."""
