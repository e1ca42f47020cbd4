"""Rebuilds the embedded model from the corpus: `python -m training.train`."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The training environment holds PyTorch but not Clara, so her modules come from this checkout.
sys.path.append(str(ROOT / "src"))
