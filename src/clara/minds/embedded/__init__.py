"""The mind that ships in the package: one small fine-tuned encoder."""
