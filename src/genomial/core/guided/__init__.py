"""The guided search, which scores thousands of edits by their gradients and builds the best."""
