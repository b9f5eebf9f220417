"""What the benchmarks share: sample sites, scenes and peers."""
