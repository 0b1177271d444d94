"""`go test` and gotestsum. An id is a package's import path, or `PACKAGE::TestName`."""
