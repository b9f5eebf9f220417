"""Where pictures come from: webcams, streams, recordings and photos."""
