"""Reports of classes, school days and students at risk."""
