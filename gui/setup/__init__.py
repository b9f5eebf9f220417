"""What comes before daily use: first run, the models and recovery."""
