"""Days worked out from punches, and putting them right: corrections, exceptions and pay periods."""
