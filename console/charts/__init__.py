"""Charts as SVG made on the server.

Positions are percentages of the plot, so a chart fills any width while its text keeps its size.
"""
