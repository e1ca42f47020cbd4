"""The embedded mind: one small encoder that makes every judgment, with no key and no network."""

import os

# Read as onnxruntime loads. Without it, its builds keep a device id on disk and report to their maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
