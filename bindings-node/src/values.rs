//! Results and errors, as napi takes them.

use axsnap::ErrorKind;
use napi::Env;
use napi::bindgen_prelude::Unknown;
use serde::Serialize;

use crate::convert::{Failure, ViewData};

/// napi makes the status the error's `code`.
pub type Result<T> = napi::Result<T, &'static str>;

impl From<Failure> for napi::Error<&'static str> {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, failure.message)
    }
}

pub fn checked<T>(result: axsnap::Result<T>) -> Result<T> {
    Ok(result.map_err(Failure::from)?)
}

pub fn data<'env>(env: &'env Env, value: &impl Serialize) -> Result<Unknown<'env>> {
    env.to_js_value(value).map_err(too_large)
}

/// Making a value fails only when V8 cannot hold it, as with a string over 512 MiB.
pub fn too_large(error: napi::Error) -> napi::Error<&'static str> {
    let message = format!("JavaScript cannot hold the result: {error}");
    napi::Error::new(ErrorKind::LimitExceeded.code(), message)
}

pub fn view(env: &Env, result: axsnap::Result<axsnap::View>) -> Result<Unknown<'_>> {
    data(env, &ViewData::from(&checked(result)?))
}
