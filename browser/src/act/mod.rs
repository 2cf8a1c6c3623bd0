//! Actions on elements, made of real input events.

mod aim;
mod click;
mod confirm;
mod evaluate;
mod fill;
mod keyboard;
mod keys;
mod mouse;
mod screenshot;
mod selector;
mod submit;
mod target;
mod upload;

pub use click::{ClickOptions, MouseButton};
pub use mouse::Direction;
