"""The quality model at work in a campaign of either method: calibration, fitting, and ranking translators."""
