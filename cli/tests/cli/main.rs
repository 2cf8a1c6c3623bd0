//! The real `axsnap` binary.

mod files;
mod live;
mod proxy;
