//! The Node addon: the `NativeEngine` interface of `ts/engine.ts`, which the package's classes wrap.
#![allow(missing_docs, reason = "documented in ts/engine.ts, and napi adds items of its own")]

pub mod browser;
pub mod carrier;
pub mod command;
mod convert;
pub mod engine;
mod values;
