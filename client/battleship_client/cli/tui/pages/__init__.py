"""One screen a module. A page shows and asks; whoever opened it decides what comes next."""
