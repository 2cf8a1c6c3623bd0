//! The Node addon: the `Engine` interface of `ts/engine.ts`, which the package's classes wrap.
#![allow(missing_docs, reason = "documented in ts/engine.ts, and napi adds items of its own")]

mod convert;

use axsnap::{Encoding, ErrorKind, Limits};
use napi::bindgen_prelude::{AsyncTask, Buffer, BufferSlice, JsError, Unknown};
use napi::{Env, Task};
use napi_derive::napi;
use serde::Serialize;

use crate::convert::{Failure, Summary, ViewData, options};

/// napi makes the status the error's `code`.
type Result<T> = napi::Result<T, &'static str>;

impl From<Failure> for napi::Error<&'static str> {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, failure.message)
    }
}

fn checked<T>(result: axsnap::Result<T>) -> Result<T> {
    Ok(result.map_err(Failure::from)?)
}

fn data<'env>(env: &'env Env, value: &impl Serialize) -> Result<Unknown<'env>> {
    env.to_js_value(value).map_err(too_large)
}

/// Making a value fails only when V8 cannot hold it, as with a string over 512 MiB.
fn too_large(error: napi::Error) -> napi::Error<&'static str> {
    let message = format!("JavaScript cannot hold the result: {error}");
    napi::Error::new(ErrorKind::LimitExceeded.code(), message)
}

fn view(env: &Env, result: axsnap::Result<axsnap::View>) -> Result<Unknown<'_>> {
    data(env, &ViewData::from(&checked(result)?))
}

#[napi(catch_unwind)]
pub fn count_tokens(text: String, encoding: String) -> Result<f64> {
    Ok(checked(axsnap::count_tokens(&text, checked(encoding.parse())?))? as f64)
}

/// The build writes WebAssembly's vocabulary files with this.
#[napi(catch_unwind)]
pub fn export_vocabulary(encoding: String) -> Result<Buffer> {
    checked(encoding.parse().and_then(Encoding::export_vocabulary)).map(Buffer::from)
}

#[napi(catch_unwind)]
pub fn parse(input: &[u8], limits: String) -> Result<Snapshot> {
    checked(axsnap::Snapshot::parse_with(input, &options(&limits)?)).map(Snapshot::from)
}

/// Copies the input, since JavaScript could change or detach it while the other thread reads.
#[napi(catch_unwind)]
pub fn parse_async(input: &[u8], limits: String) -> Result<AsyncTask<Parse>> {
    Ok(AsyncTask::new(Parse { limits: options(&limits)?, input: input.to_vec() }))
}

pub struct Parse {
    input: Vec<u8>,
    limits: Limits,
}

impl Task for Parse {
    type Output = axsnap::Result<axsnap::Snapshot>;
    type JsValue = Snapshot;

    fn compute(&mut self) -> napi::Result<Self::Output> {
        let input = std::mem::take(&mut self.input);
        // On this thread, napi would let a panic end the process.
        std::panic::catch_unwind(|| axsnap::Snapshot::parse_with(input, &self.limits))
            .map_err(|_| napi::Error::from_reason("the engine panicked while parsing"))
    }

    fn resolve(&mut self, env: Env, parsed: Self::Output) -> napi::Result<Snapshot> {
        let thrown = |error| JsError::from(error).into_unknown(env).into();
        checked(parsed).map(Snapshot::from).map_err(thrown)
    }
}

#[napi]
pub struct Snapshot {
    /// `None` once freed.
    page: Option<axsnap::Snapshot>,
}

impl From<axsnap::Snapshot> for Snapshot {
    fn from(page: axsnap::Snapshot) -> Self {
        Self { page: Some(page) }
    }
}

#[napi]
impl Snapshot {
    fn page(&self) -> Result<&axsnap::Snapshot> {
        let freed =
            || napi::Error::new(ErrorKind::InvalidArgument.code(), "the snapshot was freed");
        self.page.as_ref().ok_or_else(freed)
    }

    #[napi(catch_unwind)]
    pub fn summary<'env>(&self, env: &'env Env) -> Result<Unknown<'env>> {
        data(env, &Summary::from(self.page()?))
    }

    #[napi(catch_unwind)]
    pub fn render<'env>(&self, env: &'env Env, json: String) -> Result<Unknown<'env>> {
        view(env, self.page()?.render(&options(&json)?))
    }

    #[napi(catch_unwind)]
    pub fn outline<'env>(&self, env: &'env Env, json: String) -> Result<Unknown<'env>> {
        view(env, self.page()?.outline(&options(&json)?))
    }

    #[napi(catch_unwind)]
    pub fn find<'env>(&self, env: &'env Env, query: String, json: String) -> Result<Unknown<'env>> {
        view(env, self.page()?.find(&query, &options(&json)?))
    }

    #[napi(catch_unwind)]
    pub fn diff<'env>(
        &self,
        env: &'env Env,
        later: &Snapshot,
        json: String,
    ) -> Result<Unknown<'env>> {
        view(env, self.page()?.diff(later.page()?, &options(&json)?))
    }

    #[napi(catch_unwind)]
    pub fn resolve<'env>(&self, env: &'env Env, reference: String) -> Result<Unknown<'env>> {
        data(env, &checked(self.page()?.resolve(&reference))?)
    }

    /// A copy that V8 owns. Memory lent to it would wait for a finalizer, which a loop never runs.
    #[napi(catch_unwind)]
    pub fn to_bytes<'env>(&self, env: &'env Env) -> Result<BufferSlice<'env>> {
        BufferSlice::copy_from(env, self.page()?.to_bytes()).map_err(too_large)
    }

    #[napi]
    pub fn free(&mut self) {
        self.page = None;
    }
}

#[napi]
pub struct Observer {
    observer: axsnap::Observer,
}

#[napi]
impl Observer {
    #[napi(constructor, catch_unwind)]
    pub fn new(json: String) -> Result<Self> {
        Ok(Self { observer: axsnap::Observer::new(options(&json)?) })
    }

    #[napi(catch_unwind)]
    pub fn observe<'env>(&mut self, env: &'env Env, page: &Snapshot) -> Result<Unknown<'env>> {
        view(env, self.observer.observe(page.page()?.clone()))
    }

    #[napi(catch_unwind)]
    pub fn track(&mut self, page: &Snapshot) -> Result<Snapshot> {
        Ok(self.observer.track(page.page()?.clone()).clone().into())
    }

    #[napi(catch_unwind)]
    pub fn show<'env>(&mut self, env: &'env Env) -> Result<Unknown<'env>> {
        view(env, self.observer.show())
    }

    #[napi(catch_unwind)]
    pub fn find<'env>(
        &mut self,
        env: &'env Env,
        query: String,
        json: String,
    ) -> Result<Unknown<'env>> {
        view(env, self.observer.find(&query, &options(&json)?))
    }

    #[napi]
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.observer.snapshot().cloned().map(Snapshot::from)
    }
}

#[napi]
pub struct PageReader {
    reader: axsnap::PageReader,
}

#[napi]
impl PageReader {
    #[napi(constructor, catch_unwind)]
    pub fn new(json: String) -> Result<Self> {
        Ok(Self { reader: axsnap::PageReader::new(options(&json)?) })
    }

    #[napi(catch_unwind)]
    pub fn start(&mut self) {
        self.reader.start();
    }

    /// As JSON, which is how the requests leave.
    #[napi(catch_unwind)]
    pub fn requests(&mut self) -> String {
        serde_json::json!(self.reader.requests()).to_string()
    }

    #[napi(catch_unwind)]
    pub fn reply(&mut self, id: u32, json: &[u8]) {
        self.reader.reply(id, json);
    }

    #[napi(catch_unwind)]
    pub fn fail(&mut self, id: u32, message: String) {
        self.reader.fail(id, &message);
    }

    #[napi(catch_unwind)]
    pub fn finish(&mut self) -> Result<Snapshot> {
        checked(self.reader.finish()).map(Snapshot::from)
    }

    #[napi(catch_unwind)]
    pub fn capture(&mut self) -> Result<Buffer> {
        checked(self.reader.capture()).map(Buffer::from)
    }

    #[napi(catch_unwind)]
    pub fn frame<'env>(&self, env: &'env Env, frame_id: String) -> Result<Unknown<'env>> {
        data(env, &self.reader.frame(&frame_id))
    }
}
