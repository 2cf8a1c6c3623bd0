//! Actions on elements, made of real input events.

mod aim;
mod confirm;
mod fill;
mod keyboard;
mod keys;
mod mouse;
mod screenshot;
mod submit;
mod target;
mod upload;

pub use mouse::Direction;
