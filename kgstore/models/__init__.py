"""Loading, owning and running models: device, precision, packed batches and decoding."""

import os

# Each library reads its switch when it is imported, and otherwise reports to its maker.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
