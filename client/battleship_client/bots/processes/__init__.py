"""Child processes that answer in lines, and that leave nothing behind."""
