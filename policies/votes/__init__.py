"""How many votes a translation needs, and from whom. `docs/developer/votes.md` gives the method."""
