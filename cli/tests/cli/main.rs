//! The real `axsnap` binary.

mod live;
mod proxy;
