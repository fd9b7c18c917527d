"""A made-up crowd that works through the real platform."""
