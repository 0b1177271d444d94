"""Tables in; CSV, XLSX, HTML, Markdown and terminal views out."""
