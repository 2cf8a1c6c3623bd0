//! The real `axsnap` binary.

mod files;
mod live;
mod proxy;
#[cfg(unix)]
mod writing;
