"""Finding an opponent, and looking games up without following them."""
