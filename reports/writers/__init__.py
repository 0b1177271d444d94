"""One writer for each format. Those of files have `render(report) -> bytes`."""
