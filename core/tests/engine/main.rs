//! The engine through its public API.

mod budgets;
mod cases;
mod diff;
mod find;
mod formats;
mod invariants;
mod locate;
mod observer;
mod outline;
mod rules;
mod scopes;
mod support;
