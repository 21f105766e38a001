"""The processes that make the load, and the one that takes them through the phases of a run."""
