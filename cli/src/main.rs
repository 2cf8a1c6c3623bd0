//! The `axsnap` command.

fn main() {}
