//! The engine through its public API.

mod agent;
mod budgets;
mod cases;
mod data;
mod diff;
mod find;
mod formats;
mod invariants;
mod locate;
mod markdown;
mod observer;
mod outline;
mod reader;
mod rules;
mod scopes;
mod support;
mod truth;
