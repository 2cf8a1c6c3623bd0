//! Decides what becomes of each message. It does no waiting, and only queues what is to be sent.

mod calls;
mod routing;
mod state;

pub use state::{Output, Relay};
