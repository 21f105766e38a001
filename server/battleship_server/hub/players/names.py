"""A name for a guest who gives none."""

import random

_TRAITS = "Bold Brave Brisk Calm Daring Eager Jolly Keen Lucky Merry Nimble Quiet Salty Sly Steady Swift"
_CREATURES = (
    "Crab Dolphin Gannet Heron Marlin Narwhal Orca Otter Pelican Petrel Puffin Seal Squid Tern Walrus"
)


def random_name() -> str:
    return f"{random.choice(_TRAITS.split())} {random.choice(_CREATURES.split())}"
