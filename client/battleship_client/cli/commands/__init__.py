"""One module for each subcommand. Each imports what it runs inside its function, so start-up stays quick."""
