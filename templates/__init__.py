"""Pages, styles and scripts. Installed as the package `generator.templates`."""
