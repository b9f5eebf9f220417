"""What comes before daily use: first run, the demo, the models and recovery."""
