//! Structural search and safe edits of Python source.
