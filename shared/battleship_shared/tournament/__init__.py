"""A tournament as the fold of a log: its terms, schedule, matches and standings."""
