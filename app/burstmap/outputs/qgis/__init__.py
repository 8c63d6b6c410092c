"""A QGIS project and default layer styles, written from templates and without QGIS."""
