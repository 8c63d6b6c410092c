"""The map as one HTML file, for people without QGIS."""
