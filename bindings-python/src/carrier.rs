//! The engine's plan for a live tab, which `_carrier.py` carries out. Times are milliseconds.

use std::sync::Mutex;

use axsnap::ErrorKind;
use axsnap::carrier::CarrierOptions;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::{ViewData, exception, lock, options, raise, text, view};
use crate::json;
use crate::snapshot::{Observer, Snapshot};

#[pyclass(frozen, module = "axsnap._engine")]
pub struct Carrier(Mutex<axsnap::carrier::Carrier>);

#[pymethods]
impl Carrier {
    #[new]
    fn new(limits: &Bound<PyDict>, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let mut all: CarrierOptions = options(keywords)?;
        all.limits = options(limits)?;
        Ok(Self(Mutex::new(axsnap::carrier::Carrier::new(all))))
    }

    #[staticmethod]
    fn events() -> Vec<&'static str> {
        axsnap::carrier::events()
    }

    fn begin(&self, py: Python<'_>, job: &Bound<PyDict>, now: f64) -> PyResult<()> {
        let job = serde_json::from_slice(&json::write(job, usize::MAX)?)
            .map_err(|error| exception(ErrorKind::InvalidArgument, &error.to_string()))?;
        py.detach(|| lock(&self.0).begin(job, now));
        Ok(())
    }

    /// As JSON.
    fn step(&self, py: Python<'_>, observer: &Observer, now: f64) -> PyResult<String> {
        let step = py.detach(|| lock(&self.0).step(&mut lock(&observer.0), now));
        Ok(serde_json::json!(step.map_err(raise)?).to_string())
    }

    fn patience(&self, py: Python<'_>, id: u32, now: f64) -> f64 {
        py.detach(|| lock(&self.0).patience(id, now))
    }

    fn reply(&self, py: Python<'_>, id: u32, result: &Bound<PyAny>) -> PyResult<()> {
        let json = json::write(result, usize::MAX)?;
        py.detach(|| lock(&self.0).reply(id, &json));
        Ok(())
    }

    fn fail(&self, py: Python<'_>, id: u32, message: &Bound<PyString>) -> PyResult<()> {
        let message = text(message)?;
        py.detach(|| lock(&self.0).fail(id, &message));
        Ok(())
    }

    fn expire(&self, py: Python<'_>, id: u32) {
        py.detach(|| lock(&self.0).expire(id));
    }

    fn event(&self, py: Python<'_>, method: &str, params: &Bound<PyAny>, now: f64) -> PyResult<()> {
        let json = json::write(params, usize::MAX)?;
        py.detach(|| lock(&self.0).event(method, &json, now));
        Ok(())
    }

    fn observe(&self, py: Python<'_>, observer: &Observer) -> PyResult<ViewData> {
        view(py, || lock(&self.0).observe(&mut lock(&observer.0)))
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Snapshot> {
        py.detach(|| lock(&self.0).reader().finish()).map(Snapshot).map_err(raise)
    }

    fn capture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| lock(&self.0).reader().capture()).map_err(raise)
    }

    /// The out-of-process frame that holds a frame, if any does.
    fn target_of(&self, py: Python<'_>, frame_id: &str) -> Option<String> {
        py.detach(|| lock(&self.0).reader().frame(frame_id))?.target
    }
}
