//! Steps and pictures for Python and the Dragon language.
