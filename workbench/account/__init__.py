"""A worker's own pages that belong to no campaign."""
