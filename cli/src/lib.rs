//! The `axsnap` command.
