//! A compiler front end that is exact, very fast and see-through.

fn main() {}
