//! Python trees to CPython's exact code objects.
