"""The demo: a made-up workplace or school, in a data folder that is thrown away."""
