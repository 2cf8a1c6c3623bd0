//! The real `axsnap` binary.

mod batches;
mod files;
mod live;
mod proxy;
#[cfg(unix)]
mod writing;
