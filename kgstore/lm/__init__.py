"""Running language models: device, precision, packed batches and decoding."""
