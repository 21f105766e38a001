"""The steps of playing and watching, for both modes. Each mode supplies the interfaces of `ui`."""
