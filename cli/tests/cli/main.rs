//! The real `axsnap` binary.

mod live;
