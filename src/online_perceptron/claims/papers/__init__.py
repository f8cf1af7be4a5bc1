"""The papers, a module each, with `NAME`, `CLAIMS`, and the name of their group of figures as its own."""
