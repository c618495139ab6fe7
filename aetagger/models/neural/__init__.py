"""Models that need the `neural` extra."""

from aetagger.errors import require

# Every way into this package passes here, so that a missing extra names its install command.
require("torch", extra="neural")
require("safetensors", extra="neural")
