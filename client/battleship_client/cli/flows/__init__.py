"""What follows what in playing and watching, written once. Each mode supplies the interfaces of `ui`."""
