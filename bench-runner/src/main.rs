//! Measures axsnap beside its peers.

fn main() {}
