"""The QGIS styles that the database holds for its spatial views."""
