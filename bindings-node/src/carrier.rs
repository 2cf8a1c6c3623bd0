//! The engine's plan for a live tab, which `ts/carrier.ts` carries out.

use napi::Env;
use napi::bindgen_prelude::{Buffer, Unknown};
use napi_derive::napi;

use crate::convert::options;
use crate::engine::{Observer, Snapshot};
use crate::values::{Result, checked, view};

#[napi]
pub struct Carrier {
    carrier: axsnap::carrier::Carrier,
}

#[napi]
impl Carrier {
    #[napi(constructor, catch_unwind)]
    pub fn new(json: String) -> Result<Self> {
        Ok(Self { carrier: axsnap::carrier::Carrier::new(options(&json)?) })
    }

    #[napi(catch_unwind)]
    pub fn begin(&mut self, job: String, now: f64) -> Result<()> {
        self.carrier.begin(options(&job)?, now);
        Ok(())
    }

    /// As JSON, which is how the calls leave.
    #[napi(catch_unwind)]
    pub fn step(&mut self, observer: &mut Observer, now: f64) -> Result<String> {
        Ok(serde_json::json!(checked(self.carrier.step(&mut observer.observer, now))?).to_string())
    }

    #[napi(catch_unwind)]
    pub fn patience(&self, id: u32, now: f64) -> f64 {
        self.carrier.patience(id, now)
    }

    #[napi(catch_unwind)]
    pub fn reply(&mut self, id: u32, json: &[u8]) {
        self.carrier.reply(id, json);
    }

    #[napi(catch_unwind)]
    pub fn fail(&mut self, id: u32, message: String) {
        self.carrier.fail(id, &message);
    }

    #[napi(catch_unwind)]
    pub fn expire(&mut self, id: u32) {
        self.carrier.expire(id);
    }

    #[napi(catch_unwind)]
    pub fn event(&mut self, method: String, params: &[u8], now: f64) {
        self.carrier.event(&method, params, now);
    }

    #[napi(catch_unwind)]
    pub fn observe<'env>(
        &mut self,
        env: &'env Env,
        observer: &mut Observer,
    ) -> Result<Unknown<'env>> {
        view(env, self.carrier.observe(&mut observer.observer))
    }

    #[napi(catch_unwind)]
    pub fn finish(&mut self) -> Result<Snapshot> {
        checked(self.carrier.reader().finish()).map(Snapshot::from)
    }

    #[napi(catch_unwind)]
    pub fn capture(&mut self) -> Result<Buffer> {
        checked(self.carrier.reader().capture()).map(Buffer::from)
    }
}
