//! Chapter 6 of the Dragon Book: layout, types, three-address code and a machine to run it.
