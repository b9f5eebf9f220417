"""What several folders of tests share. The benchmarks use it too."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
