"""How soon each screen shows its data, and the longest that the GUI thread is held up meanwhile."""
